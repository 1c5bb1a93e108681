#include "fit/polish.hpp"

#include <algorithm>

#include "fit/local_search.hpp"
#include "fit/replicates.hpp"

namespace netfit::fit {
namespace {

void run_nlopt(const Predictor& predictor, const Sampling& sampling, Start& start) {
  const Problem& problem = predictor.problem;
  const auto loss = [&](const Vector& position) {
    const auto evaluation =
        predictor.evaluate({problem.space.values(start.combination, position), sampling});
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
  const bool noisy = problem.model.stochastic;
  const std::size_t share = (noisy ? 12 : 50) * origin.size();
  search_locally({.algorithm = problem.settings.algorithm,
                  .first_step = noisy ? 0.08 : 0.05,
                  .last_step = noisy ? 0.01 : 1e-3,
                  .budget = static_cast<int>(std::min(share, budget_left(problem, start) / 2))},
                 origin, loss);
}

void finish_analytic(const Predictor& predictor, Start& start) {
  Descent descent = analytic_descent(predictor, start.combination, [&](const Evaluation& seen) {
    start.log.push_back({"refine", seen.values, seen.loss});
    if (seen.failed()) start.obstacle = seen.problem;
  });
  descent.budget = budget_left(predictor.problem, start);
  const Minimum minimum = descend(descent, start.position);
  start.best =
      predictor.evaluate({predictor.problem.space.values(start.combination, minimum.position)});
  start.position = minimum.position;
  start.status = minimum.status;
}

}  // namespace

void polish(const Predictor& predictor, Start& start) {
  if (start.status == Status::no_valid_point) return;
  const Problem& problem = predictor.problem;
  const Allocation usual(problem, problem.space.values(start.combination, start.position));
  run_nlopt(predictor, usual.sampling({Use::polish}, precision::polish), start);
  if (start.best.failed()) {
    start.status = Status::no_valid_point;
  } else if (start.position.empty()) {
    start.status = Status::converged;
  } else if (!problem.model.stochastic) {
    finish_analytic(predictor, start);
  }
}

}  // namespace netfit::fit
