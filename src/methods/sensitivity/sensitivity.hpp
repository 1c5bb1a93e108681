#pragma once

#include "methods/sensitivity/responses.hpp"

namespace netfit::methods {

/// The table `sensitivity` of a study with that design, as docs/sensitivity.md describes it.
Table sensitivity_table(const study::Study& study, const Responses& responses);

}  // namespace netfit::methods
