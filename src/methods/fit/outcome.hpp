#pragma once

#include "methods/intervals/resampling.hpp"

namespace netfit::methods {

/// Everything that a fit found. A pure function of the study, given the results of its tasks.
struct Outcome {
  Search search;
  std::optional<Uncertainty> uncertainty;
  Resampling resampling;
  /// The first message of a task that failed, with its point.
  std::string failure;
};

}  // namespace netfit::methods
