#include "models/parameters.hpp"
#include "models/rates.hpp"

namespace netfit::models {

Rates live_dead_rates(Values values) {
  return {
      .base = values[1] * values[0], .slope = values[1], .death = values[2], .gamma = values[3]};
}

Model live_dead_model() {
  return {.name = "live-dead",
          .summary = "Preferential attachment among papers that can die, solved exactly",
          .family = Family::citations,
          .parameters = parameter::of_live_dead(),
          .rules = {.rates = live_dead_rates}};
}

}  // namespace netfit::models
