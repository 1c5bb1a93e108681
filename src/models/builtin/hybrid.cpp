#include "models/builtin/parameters.hpp"
#include "models/words/accelerated_growth.hpp"
#include "models/words/chain_controls.hpp"
#include "models/words/growth_model.hpp"
#include "models/words/rules/growth_rules.hpp"

namespace netfit::models {
namespace {

AcceleratedGrowth hybrid_rule(Values values) {
  return {.m = values[0],
          .c0 = values[1],
          .alpha = values[2],
          .n0 = values[5],
          .p0 = values[4],
          .mu = values[3]};
}

}  // namespace

ModelPointer hybrid_model() {
  return growing_by<hybrid_rule>({.name = "hybrid",
                                  .summary = "dm steps mixed with chain steps that grow rarer",
                                  .controls = ChainControls::count,
                                  .parameters = {parameter::m(), parameter::c0(),
                                                 parameter::alpha(), parameter::mu("a chain step"),
                                                 parameter::p0("a chain step"), parameter::n0(7)},
                                  .rules = accelerated_rules(true),
                                  .by_rules = accelerated_by_rules});
}

}  // namespace netfit::models
