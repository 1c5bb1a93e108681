#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/huge_pages.hpp"
#include "graph/edge.hpp"

namespace netfit::graph {

/// Leaves at least `count` items, of any value. Storage that is reused for networks of changing
/// size is then neither cleared again nor copied.
template <class Item>
void make_room(std::vector<Item>& items, std::size_t count) {
  if (count <= items.size()) return;
  if (count > items.capacity()) {
    items = {};
    items.shrink_to_fit();
    reserve_in_huge_pages(items, count + count / 4);
  }
  items.resize(count);
}

/// What is fetched this many entries ahead in the lists has arrived when it is needed.
inline constexpr Node lookahead = 48;

/// Lists of nodes, stored end to end.
struct Adjacency {
  std::vector<std::uint32_t> starts{0};
  std::vector<Node> entries;  ///< may run on beyond the last list

  Node nodes() const { return static_cast<Node>(starts.size() - 1); }
  std::uint32_t ends() const { return starts.back(); }
  Node degree(Node node) const { return starts[node + 1] - starts[node]; }
  std::span<const Node> operator[](Node node) const {
    return {entries.data() + starts[node], entries.data() + starts[node + 1]};
  }
};

/// A breadth-first search from one node.
class Visit {
 public:
  static constexpr Node unseen = ~Node{0};
  std::span<const Node> order;  ///< the nodes that the last spread reached, nearest first
  std::vector<Node> depth;

  void forget(const Adjacency& lists);
  /// Over the component of `root`, which must be unseen.
  void spread(const Adjacency& lists, Node root);
  Node deepest() const { return depth[order.back()]; }

 private:
  Node* push(const Adjacency& lists, std::span<const Node> front, Node* end);
  Node* pull(const Adjacency& lists, Node level, Node* end);

  std::vector<Node> queue_;
  std::uint64_t unseen_ends_ = 0;
};

void count_degrees(NetworkView network, std::vector<Node>& degrees);

/// The place of each node in the order of falling degree.
void rank_by_degree(std::span<const Node> degrees, std::vector<Node>& ranks);

/// Each node's neighbours, in the order of the edges, with every node named by its rank by degree.
/// `lookahead` zeros follow the last list.
void list_by_degree(NetworkView network, Adjacency& lists);

}  // namespace netfit::graph
