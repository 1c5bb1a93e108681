#include "models/builtin/parameters.hpp"
#include "models/words/accelerated_growth.hpp"
#include "models/words/growth_model.hpp"
#include "models/words/rules/growth_rules.hpp"

namespace netfit::models {
namespace {

AcceleratedGrowth dm_rewiring_rule(Values values) {
  return {.m = values[0],
          .c0 = values[1],
          .alpha = values[2],
          .n0 = values[3],
          .r0 = values[4],
          .rho = values[5]};
}

}  // namespace

ModelPointer dm_rewiring_model() {
  return growing_by<dm_rewiring_rule>(
      {.name = "dm-rewiring",
       .summary = "dm, with edges rewired by degree after each step",
       .parameters = {parameter::m(),
                      parameter::c0(),
                      parameter::alpha(),
                      parameter::n0(7),
                      {.name = "r0",
                       .meaning = "step t makes r0 t^rho rewiring moves",
                       .highest = parameter::largest_factor},
                      {.name = "rho",
                       .greek = "ρ",
                       .meaning = "exponent of the rewiring",
                       .highest = parameter::largest_exponent,
                       .fallback = 0}},
       .rules = accelerated_rules(false),
       .by_rules = accelerated_by_rules});
}

}  // namespace netfit::models
