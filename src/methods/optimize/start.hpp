#pragma once

#include <optional>
#include <string_view>

#include "methods/numerics/least_squares.hpp"
#include "methods/numerics/surrogate.hpp"
#include "methods/optimize/predictor.hpp"

namespace netfit::methods {

/// One line of a search's log.
struct Step {
  std::string_view stage;
  Numbers values;
  double loss;
};

/// One local search, within one combination of the listed values.
struct Start {
  std::size_t combination = 0;
  Vector position;
  Evaluation best;  ///< at `position`
  Status status = Status::unfinished;
  std::vector<Step> log;
  /// Why the last point that failed during refinement did.
  std::string obstacle;

  /// Simulated models: whether it was refined, the last surrogate, and the covariance of `position`
  /// that is due to simulation noise.
  bool finalist = false;
  std::optional<QuadraticSurrogate> surrogate;
  Matrix simulation_covariance;
};

/// The evaluations that a start may still use.
std::size_t budget_left(const Objective& objective, const Start& start);

/// For a model that is not random. `seen` may change each evaluation.
LeastSquares exact_least_squares(const Predictor& predictor, std::size_t combination,
                                 const std::function<void(Evaluation&)>& seen = {});

}  // namespace netfit::methods
