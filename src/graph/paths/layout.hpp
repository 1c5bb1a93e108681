#pragma once

#include <algorithm>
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

  /// An entry is where the neighbour's row starts: its number times `row_words`.
  const Adjacency& lists() const { return lists_; }
  Node blocks() const { return static_cast<Node>(blocks_.size()); }
  Node hub_blocks() const { return hubs_ / block_size; }
  Node size_of(Node block) const {
    return std::min(block_size, lists_.nodes() - block * block_size);
  }

  /// A block ends in the nodes that are pieces by themselves, with only hubs for neighbours.
  Node first_lone_in(Node block) const { return blocks_[block].first_lone; }
  /// Only the last piece of a block can go on in later ones. This is the block in which it ends.
  Node end_of_last_piece(Node block) const {
    return (pieces_[blocks_[block].last_piece].end - 1) / block_size;
  }
  bool in_last_piece(Node node) const {
    return piece_of_[order_[node]] == blocks_[node / block_size].last_piece;
  }

 private:
  struct Piece {
    Node size = 0;
    Node end = 0;
  };
  struct Block {
    Node last_piece = 0;
    Node first_lone = 0;
    Node next_number = 0;
  };

  void choose_hubs(const Adjacency& network, Node most_levels);
  void find_pieces(const Adjacency& network, const Visit& visit);
  void place_pieces(const Visit& visit);
  void sort_within_blocks();
  void renumber(const Adjacency& network);

  Adjacency lists_;
  Node hubs_ = 0;
  std::vector<Piece> pieces_;
  std::vector<Block> blocks_;
  // These hold old numbers.
  std::vector<Node> order_;
  std::vector<Node> by_degree_;
  std::vector<Node> stack_;
  // These are indexed by old numbers.
  std::vector<Node> degrees_;
  std::vector<Node> piece_of_;
  std::vector<Node> numbers_;
};

}  // namespace netfit::graph
