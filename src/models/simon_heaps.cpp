#include "models/parameters.hpp"
#include "models/walk.hpp"

namespace netfit::models {
namespace {

Walk simon_heaps_rule(Values values) { return {.mu = values[0], .p0 = values[1], .n0 = values[2]}; }

}  // namespace

Model simon_heaps_model() {
  return {
      .name = "simon-heaps",
      .summary = "A walker that links to new nodes, or to old ones by degree",
      .stochastic = true,
      .parameters = {parameter::mu("a new node"), parameter::p0("a new node"), parameter::n0(1)},
      .rules = growing_by<simon_heaps_rule>()};
}

}  // namespace netfit::models
