#include "models/builtin/parameters.hpp"
#include "models/words/growth_model.hpp"
#include "models/words/rules/growth_rules.hpp"
#include "models/words/walk.hpp"

namespace netfit::models {
namespace {

Walk simon_heaps_rule(Values values) { return {.mu = values[0], .p0 = values[1], .n0 = values[2]}; }

}  // namespace

ModelPointer simon_heaps_model() {
  return growing_by<simon_heaps_rule>(
      {.name = "simon-heaps",
       .summary = "A walker that links to new nodes, or to old ones by degree",
       .parameters = {parameter::mu("a new node"), parameter::p0("a new node"), parameter::n0(1)},
       .rules = walk_rules(),
       .by_rules = walk_by_rules});
}

}  // namespace netfit::models
