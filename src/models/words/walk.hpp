#pragma once

#include "models/words/growth_model.hpp"

namespace netfit::models {

/// The rule that both Simon-Heaps models are cases of. In step t a walker links to a new node with
/// the chance p0 t^-mu, and otherwise to a stranger drawn by degree^max(xi_min, c1 t^-eta).
struct Walk {
  double mu = 0, p0 = 0, n0 = 0;
  double c1 = 0, eta = 0, xi_min = 1;

  void grow(Random random, Growth& growth) const;
  Cost cost(std::int64_t size) const;

 private:
  double steps_to_add(double nodes) const;
  double search_work(double nodes, double edges) const;
};

}  // namespace netfit::models
