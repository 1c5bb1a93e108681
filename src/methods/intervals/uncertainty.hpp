#pragma once

#include <map>

#include "methods/intervals/resampling.hpp"
#include "results/fit_result.hpp"

namespace netfit::methods {

using results::Interval;

struct ProfileRow {
  std::size_t parameter = 0;
  double value = 0;
  double rise = 0;     ///< of the loss, with that parameter held
  double allowed = 0;  ///< the rise at which a 95% test rejects the value
};

/// A solution as one of its targets sees it, by parameter.
struct Uncertainty {
  /// They span all listed values that the data cannot tell from the best. Under the loss `squares`
  /// they are the usual linear ones, and the profile's are given where they differ.
  std::map<std::size_t, Interval> intervals, profile_intervals, bootstrap_intervals;
  std::map<std::size_t, double> standard_errors;
  /// How near to a bound, in the unit cube, a parameter cannot be told from it.
  std::map<std::size_t, double> resolutions;
  std::vector<std::size_t> undetermined;
  /// The parameters with ranges.
  std::vector<std::size_t> correlated;
  Matrix correlations;
  /// The points of other listed values, and the other optima, that fit about as well as the best.
  std::vector<Numbers> rivals, other_optima;
  Misfit misfit;
  Texts sources;
  double unsteadiness = 0;
  std::vector<ProfileRow> profiles;
  std::vector<Step> bootstrap;  ///< with an infinite loss where the refit failed
  std::vector<Numbers> draws;
};

/// One for each part. The best candidate must have a spread. `verdicts` are the parts' detailed
/// evaluations, and `starts` those of the search if there is one part.
std::vector<Uncertainty> uncertainties_of(evaluate::Evaluator& evaluator, const Solution& solution,
                                          const std::vector<Evaluation>& verdicts,
                                          const std::vector<Start>& starts);

/// Whether an end differs by more than a fifth of the width.
bool differ(const Interval& first, const Interval& second);

}  // namespace netfit::methods
