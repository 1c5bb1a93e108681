#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "graph/edge.hpp"
#include "graph/pair_set.hpp"

namespace netfit::graph {

/// A simple undirected network that grows. Its edge list names each node as often as its degree,
/// so a draw by degree is one read. Degrees and the set of linked pairs catch up with the list only
/// when they are asked for, so a rule that needs neither pays for neither.
class GrowingGraph {
 public:
  /// Empties the network but keeps its memory. `expected_edges` affects speed and memory only.
  void reset(Node most_nodes, double expected_edges);

  Node nodes() const { return nodes_; }
  std::span<const Edge> edges() const { return {edges_.data(), count_}; }
  NetworkView view() const { return {nodes_, edges()}; }
  std::uint64_t possible_edges() const { return std::uint64_t{nodes_} * (nodes_ - 1) / 2; }

  /// Edge e has the ends 2e and 2e + 1.
  std::uint64_t ends() const { return 2 * count_; }
  Node node_at(std::uint64_t end) const {
    static_assert(sizeof(Edge) == 2 * sizeof(Node));
    Node node = 0;
    std::memcpy(&node, reinterpret_cast<const char*>(edges_.data()) + end * sizeof(Node),
                sizeof(Node));
    return node;
  }
  /// Needs an edge.
  Node draw_by_degree(Random& random) const { return node_at(random.below(ends())); }

  /// Valid until the network changes.
  std::span<const Node> degrees() {
    if (counted_ != count_ || degrees_.size() != nodes_) count_degrees();
    return degrees_;
  }
  const PairSet& linked_pairs() {
    if (indexed_ != count_) index_pairs();
    return pairs_;
  }
  /// Frees their memory until they are asked for again.
  void forget_pairs() {
    pairs_ = {};
    indexed_ = never_indexed;
  }
  /// Whether an edge between the two would be a loop or a double edge.
  bool same_or_linked(Node a, Node b) { return a == b || linked_pairs().contains(a, b); }

  Node add_node() { return nodes_++; }
  /// The two must be distinct and unlinked.
  void link(Node from, Node to) {
    if (count_ == edges_.size()) [[unlikely]]
      lengthen(count_ + 1);
    edges_[count_++] = {from, to};
  }
  /// Links the two unless that would make a loop or a double edge.
  bool try_link(Node from, Node to) {
    linked_pairs();
    if (from == to || !pairs_.insert(from, to)) return false;
    link(from, to);
    ++indexed_;
    return true;
  }
  /// Links pairs of nodes drawn by degree until there are so many `edges`. It stops early, at the
  /// end of a batch of tries, once there are more than `most_before`.
  void link_by_degree(std::uint64_t edges, std::uint64_t most_before, Random& random);
  /// The move must make no loop and no double edge.
  void move_end(std::uint64_t end, Node to);

  /// Adds a node with edges to min(links, nodes) distinct old ones, drawn by their degrees before
  /// the call. With `to_previous`, the first goes to the latest node instead.
  void attach_node(Node links, bool to_previous, Random& random);
  /// Starts to fetch what attach_node() will read, given this stream when there are so many edges.
  void prefetch_attachment(Node links, std::uint64_t edges, Random random) const {
    if (edges > edges_.capacity()) return;
    for (Node link = 0; link < links; ++link) fetch_early(edges_.data() + random.below(edges));
  }

  /// Hands over the edges; call reset() before any further use.
  std::vector<Edge> take_edges() {
    edges_.resize(count_);
    return std::move(edges_);
  }

 private:
  void lengthen(std::size_t edges);
  void count_degrees();
  void index_pairs();
  /// Returns the new number of edges, for which `edges_` must have room.
  std::uint64_t try_fetched(std::uint64_t old_edges, std::uint64_t tries, std::uint64_t range,
                            Random& random);

  static constexpr std::uint64_t longest_batch = 64;
  static constexpr std::size_t never_indexed = SIZE_MAX;

  Node nodes_ = 0;
  Node most_nodes_ = 0;
  double expected_edges_ = 0;
  /// Runs on beyond the last edge, so that places for new ones are not cleared every time.
  std::vector<Edge> edges_;
  std::size_t count_ = 0;
  std::vector<Node> degrees_;
  std::size_t counted_ = 0;  ///< the edges that `degrees_` holds
  PairSet pairs_;
  std::size_t indexed_ = never_indexed;  ///< the edges that `pairs_` holds
};

}  // namespace netfit::graph
