// Slow, plainly right measurements, and networks to try them on.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/random.hpp"
#include "graph/paths/distances.hpp"

namespace plain {

using netfit::Random;
using netfit::graph::Distances;
using netfit::graph::Edge;
using netfit::graph::NetworkView;
using netfit::graph::Node;

struct Network {
  std::vector<Edge> edges;
  std::vector<std::vector<Node>> neighbours;

  Node nodes() const { return static_cast<Node>(neighbours.size()); }
  NetworkView view() const { return {nodes(), edges}; }
  bool linked(Node from, Node to) const { return std::ranges::count(neighbours[from], to) > 0; }

  /// Ignores loops and repeats.
  void link(Node from, Node to) {
    if (from == to || linked(from, to)) return;
    edges.push_back({from, to});
    neighbours[from].push_back(to);
    neighbours[to].push_back(from);
  }
};

/// Most new nodes join the one before or an old one, drawn by degree. Then come further edges.
struct Recipe {
  Node nodes = 0;
  double chained = 0;   ///< the share of nodes that join the one before
  double detached = 0;  ///< the share that join none
  Node uniform_edges = 0;
  Node hub_edges = 0;  ///< drawn by degree at both ends
};

inline Network random_network(const Recipe& recipe, Random& random) {
  Network network;
  network.neighbours.resize(recipe.nodes);
  if (recipe.nodes == 0) return network;
  std::vector<Node> names(recipe.nodes);
  std::iota(names.begin(), names.end(), 0);
  if (random.below(2) == 0) {
    for (Node node = 1; node < recipe.nodes; ++node) {
      std::swap(names[node], names[random.below(node + 1)]);
    }
  }
  const auto any_node = [&] { return static_cast<Node>(random.below(recipe.nodes)); };
  const auto by_degree = [&] {
    if (network.edges.empty()) return names[0];
    const Edge edge = network.edges[random.below(network.edges.size())];
    return random.below(2) == 0 ? edge.from : edge.to;
  };
  for (Node node = 1; node < recipe.nodes; ++node) {
    if (random.uniform() < recipe.detached) continue;
    network.link(names[node], random.uniform() < recipe.chained ? names[node - 1] : by_degree());
  }
  for (Node count = 0; count < recipe.uniform_edges + recipe.hub_edges; ++count) {
    // Braces fix the order of the two draws, which a call would leave to the compiler.
    const Edge edge = count < recipe.uniform_edges ? Edge{any_node(), any_node()}
                                                   : Edge{by_degree(), by_degree()};
    network.link(edge.from, edge.to);
  }
  return network;
}

/// One breadth-first search from each node.
inline Distances distances(const Network& network) {
  Distances found;
  for (Node source = 0; source < network.nodes(); ++source) {
    // Plain pointers, because tests are compiled without optimisation.
    std::vector<int> depths(network.nodes(), -1);
    int* const depth = depths.data();
    std::vector<Node> queue{source};
    depth[source] = 0;
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const Node* const list = network.neighbours[queue[next]].data();
      for (std::size_t left = network.neighbours[queue[next]].size(); left-- > 0;) {
        const Node node = list[left];
        if (depth[node] >= 0) continue;
        depth[node] = depth[queue[next]] + 1;
        queue.push_back(node);
        found.sum += depth[node];
        found.pairs += 1;
        found.longest = std::max<Node>(found.longest, depth[node]);
      }
    }
  }
  return found;
}

}  // namespace plain
