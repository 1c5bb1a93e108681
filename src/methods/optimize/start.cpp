#include "methods/optimize/start.hpp"

namespace netfit::methods {

void Start::note(std::string_view stage, const Evaluation& seen) {
  log.push_back({stage, seen.values, seen.loss});
  ++evaluations;
}

void Start::move_to(const Vector& place, const Evaluation& there) {
  position = place;
  best = {there.values, there.loss, there.problem};
}

std::size_t budget_of(const Objective& objective) {
  constexpr std::int64_t exact_budget = 5000;
  // Enough for NLopt and some thirty rounds of refinement.
  const std::int64_t simulated_budget = 300 + 200 * objective.space.dimensions();
  return objective.settings.budget.value_or(objective.model.random ? simulated_budget
                                                                   : exact_budget);
}

double difference_step(const Space& space, Index coordinate, double at) {
  constexpr double share = 1e-5;
  const std::size_t parameter = space.free()[coordinate];
  const study::Range& range = space.range(parameter);
  if (range.log) return std::min(share / std::log(range.to / range.from), 0.01);
  const double reach = std::abs(space.value(parameter, at)) / (range.to - range.from);
  return std::min(share * std::max(reach, 1e-5), 0.01);
}

LeastSquares exact_least_squares(const Predictor& predictor, std::size_t combination,
                                 const std::function<void(Evaluation&)>& seen) {
  const Space& space = predictor.objective.space;
  const auto residuals = [predictor, &space, combination,
                          seen](const std::vector<Vector>& positions) {
    std::vector<Trial> trials;
    trials.reserve(positions.size());
    for (const auto& position : positions) trials.push_back({space.values(combination, position)});
    std::vector<Vector> all;
    for (auto& evaluation : predictor.evaluate(trials)) {
      if (seen) seen(evaluation);
      all.push_back(evaluation.failed() ? Vector{} : std::move(evaluation.residuals));
    }
    return all;
  };
  return {residuals,
          [&space](Index coordinate, double at) { return difference_step(space, coordinate, at); }};
}

}  // namespace netfit::methods
