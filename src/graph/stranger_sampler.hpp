#pragma once

#include <span>
#include <vector>

#include "core/random.hpp"
#include "graph/growing_graph.hpp"

namespace netfit::graph {

/// The strangers of a node are the other nodes that are not its neighbours.
inline Node count_strangers(GrowingGraph& graph, Node node) {
  return graph.nodes() - 1 - graph.degrees()[node];
}

/// Draws strangers in a network that only gains edges, exactly and quickly at any density.
class StrangerSampler {
 public:
  /// Call for each new network.
  void reset() { hubs_.clear(); }

  /// A stranger of `node`, which must have one, drawn by degree. It draws from all nodes while
  /// that is likely to be the quicker way, and then from the list of strangers.
  Node draw(GrowingGraph& graph, Node node, Random& random);

  /// The strangers of `node` in rising order, valid until the next call.
  std::span<const Node> list(GrowingGraph& graph, Node node);

 private:
  struct List {
    std::vector<Node> strangers;
    Node examined = 0;
  };
  /// By node. Only hubs keep their lists, so that memory follows the edges.
  std::vector<List> hubs_;
  List passing_;
};

}  // namespace netfit::graph
