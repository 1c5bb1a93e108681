#pragma once

#include "methods/numerics/least_squares.hpp"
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
  Evaluation best;  ///< at `position`; only its values, loss and problem
  Status status = Status::unfinished;
  std::vector<Step> log;
  std::size_t evaluations = 0;
  /// Why the last point that failed during refinement did.
  std::string obstacle;

  void note(std::string_view stage, const Evaluation& seen);
  void move_to(const Vector& place, const Evaluation& there);
};

/// The evaluations that each start may use.
std::size_t budget_of(const Objective& objective);

/// The step for differences along a coordinate: a fixed share of the value, so that a very wide
/// range does not coarsen them.
double difference_step(const Space& space, Index coordinate, double at);

/// For a model that is not random. `seen` may change each evaluation.
LeastSquares exact_least_squares(const Predictor& predictor, std::size_t combination,
                                 const std::function<void(Evaluation&)>& seen = {});

}  // namespace netfit::methods
