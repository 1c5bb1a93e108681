#include "methods/optimize/start.hpp"

#include <algorithm>

namespace netfit::methods {

std::size_t budget_left(const Objective& objective, const Start& start) {
  constexpr std::int64_t analytic_budget = 5000;
  // Enough for NLopt and some twenty rounds of refinement.
  const auto simulated_budget =
      static_cast<std::int64_t>(300 + 60 * QuadraticSurrogate::terms(objective.space.dimensions()));
  const auto budget = static_cast<std::size_t>(objective.settings.budget.value_or(
      objective.model.random ? simulated_budget : analytic_budget));
  return budget - std::min(budget, start.log.size());
}

LeastSquares exact_least_squares(const Predictor& predictor, std::size_t combination,
                                 const std::function<void(Evaluation&)>& seen) {
  const Space& space = predictor.objective.space;
  const auto residuals = [&, combination, seen](const std::vector<Vector>& positions) {
    std::vector<Trial> trials;
    trials.reserve(positions.size());
    for (const auto& position : positions) trials.push_back({space.values(combination, position)});
    std::vector<Vector> all;
    for (auto& evaluation : predictor.evaluate(trials)) {
      if (seen) seen(evaluation);
      all.push_back(evaluation.failed() ? Vector{} : evaluation.residuals);
    }
    return all;
  };
  // A fixed share of the value, so that a very wide range does not coarsen the differences.
  const auto step = [&space](Index coordinate, double at) {
    constexpr double share = 1e-5;
    const std::size_t parameter = space.free()[coordinate];
    const study::Range& range = space.range(parameter);
    if (range.log) return std::min(share / std::log(range.to / range.from), 0.01);
    const double reach = std::abs(space.value(parameter, at)) / (range.to - range.from);
    return std::min(share * std::max(reach, 1e-5), 0.01);
  };
  return {residuals, step};
}

}  // namespace netfit::methods
