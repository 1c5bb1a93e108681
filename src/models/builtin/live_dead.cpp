#include "models/builtin/parameters.hpp"
#include "models/citations/citation_models.hpp"
#include "models/citations/own_rates.hpp"

namespace netfit::models {

Rates live_dead_rates(Values values) {
  return {
      .base = values[1] * values[0], .slope = values[1], .death = values[2], .gamma = values[3]};
}

ModelPointer live_dead_model() {
  return std::make_shared<SolvedCitations>(
      Description{.name = "live-dead",
                  .summary = "Preferential attachment among papers that can die, solved exactly",
                  .parameters = parameter::of_live_dead(),
                  .sum_rule = {"a", "k0", "b", "gamma"},
                  .rules = live_dead_rules(),
                  .by_rules = solved_by_rules},
      live_dead_rates, true);
}

}  // namespace netfit::models
