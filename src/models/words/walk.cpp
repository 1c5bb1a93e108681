#include "models/words/walk.hpp"

#include <algorithm>
#include <cmath>

#include "core/numbers.hpp"

namespace netfit::models {

void Walk::grow(Random random, Growth& growth) const {
  thread_local PowerLaw new_chance, exponent;
  new_chance.set(p0, -mu);
  exponent.set(c1, -eta);
  walk(n0, random, growth, new_chance, [&](graph::Node walker, std::uint64_t t, Random& choices) {
    return std::optional(
        growth.strangers.draw(growth.network, walker, std::max(xi_min, exponent(t)), choices));
  });
}

/// Solves for the step by which the chances add up to `nodes`; infinite if they never do.
double Walk::steps_to_add(double nodes) const {
  const double sure_steps = p0 < 1 ? 1 : mu == 0 ? infinity : std::floor(std::pow(p0, 1 / mu));
  if (nodes <= sure_steps) return nodes;
  if (p0 == 0) return infinity;
  const double start = sure_steps + 0.5;
  const double share = (nodes - sure_steps) / (p0 * std::pow(start, 1 - mu));
  if ((mu - 1) * share >= 1) return infinity;
  return start * std::exp(mu == 1 ? share : std::log1p((1 - mu) * share) / (1 - mu)) - 0.5;
}

/// Each step adds one edge. Where new nodes stop coming by chance, the network fills up.
Cost Walk::cost(std::int64_t size) const {
  constexpr double unlucky_deviations = 6;
  constexpr double tolerated_excess = 4;
  const auto nodes = static_cast<double>(size);
  if (nodes <= n0) return {.edges = nodes - 1};
  const auto edges_to_add = [&](double added) {
    return std::min(n0 - 1 + steps_to_add(added), nodes * (nodes - 1) / 2);
  };
  const double edges = edges_to_add(nodes - n0);
  // With mu near or above 1, a few nodes too few by chance take very many more steps.
  const double unlucky = edges_to_add(nodes - n0 + unlucky_deviations * std::sqrt(nodes - n0));
  if (unlucky > tolerated_excess * edges) {
    return {edges, unlucky - edges + search_work(nodes, unlucky), "more in an unlucky replicate"};
  }
  return {edges, search_work(nodes, edges), "edges' worth of searching among a hub's strangers"};
}

/// While the exponent is well above 1, a walker on a hub goes through a good part of the nodes.
double Walk::search_work(double nodes, double edges) const {
  constexpr double steep_exponent = 1.5;
  constexpr double nodes_for_each_edge = 2000;
  if (std::max(c1, xi_min) <= steep_exponent) return 0;
  const bool lasting = xi_min > steep_exponent || eta == 0;
  const double steps = lasting ? edges : std::min(edges, std::pow(c1 / steep_exponent, 1 / eta));
  return steps * std::min(nodes, n0 + steps) / nodes_for_each_edge;
}

}  // namespace netfit::models
