#pragma once

#include <vector>

#include "graph/adjacency.hpp"
#include "graph/paths/distances.hpp"

namespace netfit::graph {

/// The trees that hang from a connected network, each folded into the node that it hangs from. What
/// remains is the core: nodes of degree 2 or more, or a single node if the whole is a tree.
struct Trees {
  std::vector<Node> core_degrees;  ///< 0 for a node that was peeled off
  std::vector<Node> weights;       ///< a node, and all that hangs from it
  std::vector<Node> heights;       ///< of what hangs from a node
  Node core_nodes = 0;
  /// What the trees' edges add to the sum, and the longest path inside a tree.
  Distances own;

  void peel(const Adjacency& network);
};

}  // namespace netfit::graph
