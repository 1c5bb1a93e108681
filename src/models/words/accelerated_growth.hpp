#pragma once

#include "models/words/growth_model.hpp"

namespace netfit::models {

/// The rule that `dm`, `dm-rewiring` and `hybrid` are cases of. With the chance p0 t^-mu, step t is
/// a chain step. Otherwise it attaches a node by m edges, adds c0 t^alpha edges and makes r0 t^rho
/// rewiring moves.
struct AcceleratedGrowth {
  double m = 0, c0 = 0, alpha = 0, n0 = 0;
  double p0 = 0, mu = 0;
  double r0 = 0, rho = 0;

  void grow(Random random, Growth& growth) const;
  Cost cost(std::int64_t size) const;
};

}  // namespace netfit::models
