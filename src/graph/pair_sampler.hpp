#pragma once

#include <cstdint>
#include <vector>

#include "core/random.hpp"
#include "graph/growing_graph.hpp"

namespace netfit::graph {

/// Changes edges among the nodes of a growing network, exactly and quickly at any density.
///
/// In a sparse network it draws two nodes by degree until they are distinct and unlinked. In a
/// dense one that would nearly always fail, so it lists the unlinked pairs, then fewer than the
/// edges, picks one uniformly and accepts it in proportion to the product of its degrees. The
/// switch depends only on the network's past, never on how far it will grow.
///
/// Edges between old nodes must change through this class alone.
class PairSampler {
 public:
  /// Call for each new network.
  void reset();

  /// Adds edges one by one between distinct unlinked nodes, drawn by the product of their current
  /// degrees. Stops if the network is complete. No node may be isolated.
  void add_edges(GrowingGraph& graph, std::uint64_t count, Random& random);

  /// Each move takes a uniformly drawn end of an edge to a node drawn by degree. It is skipped if
  /// it would make a loop, a double edge or an isolated node.
  void rewire(GrowingGraph& graph, std::uint64_t moves, Random& random);

 private:
  void list_unlinked(GrowingGraph& graph);
  void complete(GrowingGraph& graph);
  void add_listed_edge(GrowingGraph& graph, Random& random);
  bool listed(Node a, Node b) const { return std::max(a, b) < listed_nodes_; }

  /// Each unlinked pair of nodes below `listed_nodes_`, once, and the pairs of `outdated_`.
  std::vector<Edge> unlinked_;
  Node listed_nodes_ = 0;
  /// Listed pairs that rewiring has linked since.
  PairSet outdated_;
};

}  // namespace netfit::graph
