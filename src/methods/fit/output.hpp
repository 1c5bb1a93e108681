#pragma once

#include "methods/fit/diagnosis.hpp"
#include "methods/method.hpp"

namespace netfit::methods {

results::FitResult fit_result(const Objective& objective, const Outcome& outcome,
                              const Diagnosis& diagnosis);
/// That, and the tables.
Results results_of(const Objective& objective, const Outcome& outcome);

Estimate estimate_fit(const Objective& objective);

}  // namespace netfit::methods
