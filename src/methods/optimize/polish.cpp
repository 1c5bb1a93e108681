#include "methods/optimize/polish.hpp"

#include <algorithm>

#include "evaluate/side_by_side.hpp"
#include "methods/numerics/nlopt_search.hpp"
#include "methods/optimize/allocation.hpp"

namespace netfit::methods {
namespace {

void run_nlopt(const Predictor& predictor, const Sampling& sampling, Start& start) {
  const Objective& objective = predictor.objective;
  const auto loss = [&](const Vector& position) {
    const auto evaluation =
        predictor.evaluate({objective.space.values(start.combination, position), sampling});
    start.log.push_back({"polish", evaluation.values, evaluation.loss});
    if (evaluation.loss < start.best.loss || start.log.size() == 1) {
      start.position = position;
      start.best = evaluation;
    }
    return evaluation.loss;
  };
  const Vector origin = start.position;
  loss(origin);
  // NLopt's share leaves the last digits, or the noise, to the stage that follows.
  const bool noisy = objective.model.random;
  const std::size_t share = (noisy ? 12 : 50) * origin.size();
  search_locally({.algorithm = objective.settings.algorithm,
                  .first_step = noisy ? 0.08 : 0.05,
                  .last_step = noisy ? 0.01 : 1e-3,
                  .budget = static_cast<int>(std::min(share, budget_left(objective, start) / 2))},
                 origin, loss);
}

void polish_simulated(const Predictor& predictor, Start& start) {
  const Objective& objective = predictor.objective;
  const Allocation usual(objective, objective.space.values(start.combination, start.position));
  run_nlopt(predictor, usual.sampling({Purpose::polish}, precision::polish), start);
  if (start.position.size() == 0) start.status = Status::converged;
  if (start.best.failed()) start.status = Status::no_valid_point;
}

/// From the combination and position to the status, the position, the steps of NLopt, and the log.
void polish_exactly(const Predictor& predictor, Row arguments, Numbers& result) {
  Start start{static_cast<std::size_t>(arguments[0]), vector_of(arguments.subspan(1))};
  run_nlopt(predictor, {}, start);
  const auto nlopt_steps = static_cast<double>(start.log.size());
  LeastSquares problem =
      exact_least_squares(predictor, start.combination, [&](const Evaluation& seen) {
        start.log.push_back({"refine", seen.values, seen.loss});
      });
  problem.budget = budget_left(predictor.objective, start);
  Minimum minimum{
      start.position, {}, start.best.failed() ? Status::no_valid_point : Status::converged};
  if (!start.best.failed() && start.position.size() > 0) minimum = descend(problem, start.position);
  result = {static_cast<double>(minimum.status), nlopt_steps};
  result.insert(result.end(), minimum.position.begin(), minimum.position.end());
  for (const Step& step : start.log) {
    result.insert(result.end(), step.values.begin(), step.values.end());
    result.push_back(step.loss);
  }
}

void read_polished(const Predictor& predictor, Row result, Start& start) {
  const Objective& objective = predictor.objective;
  const std::size_t width = objective.model.parameters.size() + 1;
  start.status = static_cast<Status>(result[0]);
  start.position = vector_of(result.subspan(2, start.position.size()));
  start.best = predictor.evaluate({objective.space.values(start.combination, start.position)});
  const Step* obstacle = nullptr;
  for (Row rest = result.subspan(2 + start.position.size()); !rest.empty();
       rest = rest.subspan(width)) {
    const bool by_nlopt = static_cast<double>(start.log.size()) < result[1];
    start.log.push_back(
        {by_nlopt ? "polish" : "refine", {&rest[0], &rest[width - 1]}, rest[width - 1]});
  }
  for (const Step& step : start.log) {
    if (step.stage == "refine" && step.loss == infinity) obstacle = &step;
  }
  if (obstacle != nullptr) start.obstacle = predictor.evaluate({obstacle->values}).problem;
}

}  // namespace

evaluate::Routine polishing_routine(const Objective& objective) {
  return {objective.routine_id("polish"),
          [&objective](evaluate::Evaluator& evaluator, Row arguments, Numbers& result) {
            polish_exactly({objective, evaluator}, arguments, result);
          }};
}

void polish(const Predictor& predictor, std::vector<Start>& starts) {
  std::vector<Start*> valid;
  std::vector<Numbers> arguments;
  for (Start& start : starts) {
    if (start.status == Status::no_valid_point) continue;
    valid.push_back(&start);
    Numbers& numbers = arguments.emplace_back(1, static_cast<double>(start.combination));
    numbers.insert(numbers.end(), start.position.begin(), start.position.end());
  }
  if (predictor.objective.model.random) {
    return evaluate::side_by_side(valid.size(),
                                  [&](std::size_t i) { polish_simulated(predictor, *valid[i]); });
  }
  const auto results = predictor.evaluator.map(polishing_routine(predictor.objective), arguments);
  for (std::size_t i = 0; i < valid.size(); ++i) {
    if (!results[i].empty()) read_polished(predictor, results[i], *valid[i]);
  }
}

}  // namespace netfit::methods
