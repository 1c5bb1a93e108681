#pragma once

#include "fit/diagnosis.hpp"
#include "store/store.hpp"

namespace netfit::fit {

/// The tables of results.h5. A table without rows is left out, save `summary`.
std::vector<store::Outputs::NamedTable> tables_of(const Problem& problem, const Outcome& outcome,
                                                  const Diagnosis& diagnosis);

}  // namespace netfit::fit
