#pragma once

#include <optional>
#include <string_view>

#include "fit/descent.hpp"
#include "fit/predictor.hpp"
#include "fit/surface.hpp"

namespace netfit::fit {

/// One line of a search's log.
struct Step {
  std::string_view stage;
  Vector values;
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

  /// Simulated models: whether it was refined, the last surface, and the covariance of `position`
  /// that is due to simulation noise.
  bool finalist = false;
  std::optional<Surface> surface;
  Matrix simulation_covariance;
};

/// The evaluations that a start may still use.
std::size_t budget_left(const Problem& problem, const Start& start);

/// Least squares of an analytic model on the workers. `seen` may change each evaluation.
Descent analytic_descent(const Predictor& predictor, std::size_t combination,
                         const std::function<void(Evaluation&)>& seen = {});

}  // namespace netfit::fit
