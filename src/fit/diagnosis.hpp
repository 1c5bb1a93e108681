#pragma once

#include <string>

#include "fit/outcome.hpp"

namespace netfit::fit {

/// An outcome in plain words.
struct Diagnosis {
  std::string verdict;
  /// What limits the trust in the result.
  std::vector<std::string> warnings;
  /// How the result was obtained.
  std::vector<std::string> notes;
  std::vector<std::size_t> on_bound;
  /// The rms fractional error of each quantity that was not fitted.
  std::vector<std::pair<std::string, double>> unfitted;
};

Diagnosis diagnose(const Problem& problem, const Outcome& outcome);

/// NaN throughout unless the outcome has predictions.
loss::Score score_of(const Problem& problem, const Outcome& outcome);

}  // namespace netfit::fit
