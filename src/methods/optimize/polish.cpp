#include "methods/optimize/polish.hpp"

#include "methods/numerics/nlopt_search.hpp"
#include "methods/optimize/allocation.hpp"

namespace netfit::methods {

void polish(const Predictor& predictor, Start& start) {
  const Objective& objective = predictor.objective;
  const bool noisy = objective.model.random;
  const Vector origin = start.position;
  Sampling sampling;
  if (noisy) {
    const Allocation usual(objective, objective.space.values(start.combination, origin));
    sampling = usual.up_to(usual.cheap_size(), {Purpose::polish}, precision::scan);
  }
  const auto loss = [&](const Vector& position) {
    const auto evaluation =
        predictor.evaluate({objective.space.values(start.combination, position), sampling});
    start.note("polish", evaluation);
    if (evaluation.loss < start.best.loss || start.evaluations == 1)
      start.move_to(position, evaluation);
    return evaluation.loss;
  };
  loss(origin);
  // NLopt's share leaves the last digits, or the noise, to the stage that follows.
  const std::size_t share = (objective.model.quick ? 30 : 10) * origin.size();
  search_locally({.algorithm = objective.settings.algorithm,
                  .first_step = noisy ? 0.08 : 0.05,
                  .last_step = noisy ? 0.01 : 1e-3,
                  .budget = static_cast<int>(std::min(share, budget_of(objective) / 2))},
                 origin, loss);
}

}  // namespace netfit::methods
