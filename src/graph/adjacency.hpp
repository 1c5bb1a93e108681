#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/edge.hpp"

namespace netfit::graph {

/// Lists of nodes, stored end to end.
struct Adjacency {
  std::vector<std::uint32_t> starts{0};
  std::vector<Node> entries;

  Node nodes() const { return static_cast<Node>(starts.size() - 1); }
  Node degree(Node node) const { return starts[node + 1] - starts[node]; }
  std::span<const Node> operator[](Node node) const {
    return {entries.data() + starts[node], entries.data() + starts[node + 1]};
  }
};

/// A plain breadth-first search.
class Visit {
 public:
  static constexpr Node unseen = ~Node{0};
  std::span<const Node> order;  ///< the nodes that the last spread reached, nearest first
  std::vector<Node> depth;

  void forget(Node nodes);
  /// Over the component of `root`, which must be unseen.
  void spread(const Adjacency& lists, Node root);

 private:
  std::vector<Node> queue_;
};

void count_degrees(NetworkView network, std::vector<Node>& degrees);

/// Each node's neighbours, in the order of the edges.
void list_neighbours(NetworkView network, Adjacency& lists);

/// The place of each node in the order of falling degree.
void rank_by_degree(std::span<const Node> degrees, std::vector<Node>& ranks);

}  // namespace netfit::graph
