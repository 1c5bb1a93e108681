#pragma once

#include <map>

#include "methods/intervals/noise.hpp"
#include "methods/optimize/search.hpp"
#include "results/fit_result.hpp"

namespace netfit::methods {

using results::Interval;

/// The spread of one optimum, in the coordinates of the unit cube.
struct Spread {
  Matrix jacobian;
  /// The sandwich G C G', with G the pseudo-inverse of the Jacobian and C the data's covariance,
  /// plus that of the simulation. It holds for any loss, unlike the inverse curvature alone.
  Matrix covariance;
  Matrix inverse_curvature;
};

struct Uncertainty {
  ResidualNoise noise;
  /// Of the winner; nothing if the model fails all around it.
  std::optional<Spread> spread;
  /// The multiple of a standard error that holds 95%.
  double quantile = 0;
  /// By parameter. They span all listed values that the data cannot tell from the best.
  std::map<std::size_t, Interval> intervals;
  std::vector<std::size_t> undetermined;
  /// The free parameters, then the derived one.
  std::vector<std::size_t> correlated;
  Matrix correlations;
  /// The starts of other combinations that fit about as well as the winner.
  std::vector<std::size_t> rivals;
  Misfit misfit;
};

/// For a search with a valid verdict.
Uncertainty assess(const Predictor& predictor, const Search& search);

}  // namespace netfit::methods
