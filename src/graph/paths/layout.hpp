#pragma once

#include <vector>

#include "graph/adjacency.hpp"
#include "graph/paths/rows.hpp"

namespace netfit::graph {

/// A connected network, numbered for the batch search: first the hubs, by falling degree; then, one
/// after another, the pieces into which it falls without them.
class Layout {
 public:
  /// `visit` is a search of the whole of `network`.
  void arrange(const Adjacency& network, const Visit& visit);

  const Adjacency& lists() const { return lists_; }
  Node blocks() const { return (lists_.nodes() + block_size - 1) / block_size; }
  Node hub_blocks() const { return hub_blocks_; }
  Node size_of(Node block) const {
    return std::min(block_size, lists_.nodes() - block * block_size);
  }
  /// The last block that holds a node of the same piece.
  Node last_block_of(Node node) const { return last_blocks_[order_[node]]; }

 private:
  void place_hubs(const Adjacency& network, Node levels);
  void find_pieces(const Adjacency& network, const Visit& visit);
  void place_pieces(const Visit& visit);
  void sort_blocks();
  void renumber(const Adjacency& network);

  Adjacency lists_;
  Node hub_blocks_ = 0;
  Node hubs_ = 0;
  std::vector<Node> order_;  ///< the old number of each node
  // By old number:
  std::vector<Node> degrees_;
  std::vector<Node> ranks_;
  std::vector<Node> pieces_;
  std::vector<Node> last_blocks_;
  std::vector<Node> numbers_;

  std::vector<Node> piece_sizes_;
  std::vector<Node> piece_ends_;
  std::vector<Node> stack_;
};

}  // namespace netfit::graph
