#pragma once

#include "models/words/growth.hpp"

namespace netfit::models {

/// Grows a network by a walker. `draw(walker, t, random)` gives a stranger of the walker, or
/// nothing if none has weight.
void walk(double n0, Random random, Growth& growth, auto&& new_chance, const auto& draw) {
  graph::GrowingGraph& network = growth.network;
  growth.seed_chain(n0);
  // `random` gives one number a step, so that nearby parameter values add nodes at the same steps.
  Random choices(random.next());
  auto walker = static_cast<graph::Node>(choices.below(network.nodes()));
  for (std::uint64_t t = 1; growth.continues(); ++t) {
    const bool to_new =
        random.uniform() < new_chance(t) || t == 1 || graph::count_strangers(network, walker) == 0;
    const std::optional<graph::Node> old = to_new ? std::nullopt : draw(walker, t, choices);
    const graph::Node next = old ? *old : network.add_node();
    network.link(walker, next);
    walker = next;
  }
}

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
