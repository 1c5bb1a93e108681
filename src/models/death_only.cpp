#include "models/parameters.hpp"

namespace netfit::models {

Model death_only_model() {
  return {.name = "death-only",
          .summary = "live-dead without preference: the limit of large k0 at fixed alpha = a k0",
          .family = Family::citations,
          .parameters = {{.name = "alpha",
                          .greek = "α",
                          .meaning = "the rate at which every live paper is cited",
                          .lowest_excluded = true,
                          .highest = parameter::largest_factor},
                         parameter::b()},
          .rules = {
              .rates = [](Values values) { return Rates{.base = values[0], .death = values[1]}; }}};
}

}  // namespace netfit::models
