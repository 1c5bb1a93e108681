#pragma once

#include "fit/resampling.hpp"

namespace netfit::fit {

/// Everything that a fit found. A pure function of the study, given the results of its tasks.
struct Outcome {
  Search search;
  std::optional<Uncertainty> uncertainty;
  Resampling resampling;
  /// The first message of a task that failed, with its point.
  std::string failure;
};

/// Runs the whole fit, blocking on the workforce. If that stops answering, the outcome is
/// `unfinished` and holds the best point so far.
Outcome find_outcome(const Problem& problem, Workforce& workforce);

}  // namespace netfit::fit
