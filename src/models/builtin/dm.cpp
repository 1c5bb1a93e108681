#include "models/builtin/parameters.hpp"
#include "models/words/accelerated_growth.hpp"
#include "models/words/growth_model.hpp"
#include "models/words/rules/growth_rules.hpp"

namespace netfit::models {
namespace {

AcceleratedGrowth dm_rule(Values values) {
  return {.m = values[0], .c0 = values[1], .alpha = values[2], .n0 = values[3]};
}

}  // namespace

ModelPointer dm_model() {
  return growing_by<dm_rule>(
      {.name = "dm",
       .summary = "Dorogovtsev-Mendes: preferential attachment with accelerated growth",
       .parameters = {parameter::m(), parameter::c0(), parameter::alpha(), parameter::n0(7)},
       .rules = accelerated_rules(false),
       .by_rules = accelerated_by_rules});
}

}  // namespace netfit::models
