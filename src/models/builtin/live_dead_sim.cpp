#include "models/builtin/parameters.hpp"
#include "models/citations/citation_models.hpp"
#include "models/citations/own_rates.hpp"

namespace netfit::models {

ModelPointer live_dead_sim_model() {
  return std::make_shared<SimulatedCitations>(
      Description{.name = "live-dead-sim",
                  .summary = "live-dead, simulated paper by paper",
                  .parameters = parameter::of_live_dead(),
                  .rules = live_dead_rules(),
                  .by_rules = simulated_by_rules},
      live_dead_rates);
}

}  // namespace netfit::models
