#include "models/builtin/parameters.hpp"

#include "core/sizes.hpp"

namespace netfit::models::parameter {

Parameter m() {
  return {.name = "m",
          .meaning = "edges of each new node",
          .lowest = 1,
          .highest = 1000,
          .whole = true,
          .fallback = 2};
}

Parameter c0() {
  return {.name = "c0",
          .meaning = "step t adds c0 t^alpha edges among the nodes present",
          .highest = largest_factor};
}

Parameter alpha() {
  return {.name = "alpha",
          .greek = "α",
          .meaning = "exponent of the acceleration",
          .highest = largest_exponent};
}

Parameter mu(const std::string& event) {
  return {.name = "mu",
          .greek = "μ",
          .meaning = "decay exponent of the chance of " + event,
          .highest = largest_exponent};
}

Parameter p0(const std::string& event) {
  return {.name = "p0",
          .meaning = "the chance of " + event + " in step t is min(1, p0 t^-mu)",
          .highest = largest_factor,
          .fallback = 1};
}

Parameter n0(double fallback) {
  return {.name = "n0",
          .meaning = "nodes of the seed chain",
          .lowest = 1,
          .highest = largest_size,
          .whole = true,
          .fallback = fallback};
}

Parameter b() { return {.name = "b", .meaning = "strength of death", .highest = largest_factor}; }

std::vector<Parameter> of_live_dead() {
  return {{.name = "k0",
           .meaning = "a live paper with k citations is cited at the rate a (k + k0)",
           .lowest_excluded = true,
           .highest = largest_factor},
          {.name = "a",
           .meaning = "strength of preferential attachment",
           .lowest_excluded = true,
           .highest = 1e6},
          b(),
          {.name = "gamma",
           .greek = "γ",
           .meaning = "a live paper dies at the rate b / (k + 1)^gamma",
           .highest = largest_exponent,
           .fallback = 1}};
}

}  // namespace netfit::models::parameter
