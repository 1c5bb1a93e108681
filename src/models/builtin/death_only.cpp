#include "models/builtin/parameters.hpp"
#include "models/citations/citation_models.hpp"

namespace netfit::models {

ModelPointer death_only_model() {
  return std::make_shared<SolvedCitations>(
      Description{
          .name = "death-only",
          .summary = "live-dead without preference: the limit of large k0 at fixed alpha = a k0",
          .parameters = {{.name = "alpha",
                          .greek = "α",
                          .meaning = "the rate at which every live paper is cited",
                          .lowest_excluded = true,
                          .highest = parameter::largest_factor},
                         parameter::b()},
          .sum_rule = {"alpha", "b"}},
      [](Values values) { return Rates{.base = values[0], .death = values[1]}; });
}

}  // namespace netfit::models
