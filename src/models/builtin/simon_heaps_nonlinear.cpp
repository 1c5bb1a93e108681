#include "models/builtin/parameters.hpp"
#include "models/words/growth_model.hpp"
#include "models/words/walk.hpp"

namespace netfit::models {
namespace {

Walk simon_heaps_nonlinear_rule(Values values) {
  return {.mu = values[0],
          .p0 = values[1],
          .n0 = values[2],
          .c1 = values[3],
          .eta = values[4],
          .xi_min = values[5]};
}

}  // namespace

ModelPointer simon_heaps_nonlinear_model() {
  return growing_by<simon_heaps_nonlinear_rule>(
      {.name = "simon-heaps-nonlinear",
       .summary = "simon-heaps, drawing by a power of the degree that falls with time",
       .parameters = {parameter::mu("a new node"),
                      parameter::p0("a new node"),
                      parameter::n0(1),
                      {.name = "c1",
                       .meaning = "step t draws by degree^xi, with xi = max(xi_min, c1 t^-eta)",
                       .highest = 1000},
                      {.name = "eta",
                       .greek = "η",
                       .meaning = "decay exponent of xi",
                       .highest = parameter::largest_exponent},
                      {.name = "xi_min",
                       .greek = "ξ_min",
                       .meaning = "the least xi; 0 gives Eq. 10 as printed",
                       .highest = 1000,
                       .fallback = 1}}});
}

}  // namespace netfit::models
