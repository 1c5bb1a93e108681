#include "models/accelerated_growth.hpp"
#include "models/parameters.hpp"

namespace netfit::models {
namespace {

AcceleratedGrowth dm_rule(Values values) {
  return {.m = values[0], .c0 = values[1], .alpha = values[2], .n0 = values[3]};
}

}  // namespace

Model dm_model() {
  return {.name = "dm",
          .summary = "Dorogovtsev-Mendes: preferential attachment with accelerated growth",
          .stochastic = true,
          .parameters = {parameter::m(), parameter::c0(), parameter::alpha(), parameter::n0(7)},
          .rules = growing_by<dm_rule>()};
}

}  // namespace netfit::models
