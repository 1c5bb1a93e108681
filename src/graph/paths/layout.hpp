#pragma once

#include <algorithm>
#include <vector>

#include "graph/adjacency.hpp"
#include "graph/paths/rows.hpp"

namespace netfit::graph {

/// A connected network, numbered for the batch search: first the hubs, by falling degree; then, one
/// after another, the pieces into which it falls without them, each from its deepest nodes.
class Layout {
 public:
  /// Renumbers `network` in place. Its nodes must be in the order of falling degree, and `visit` a
  /// search of the whole of it.
  void arrange(Adjacency& network, const Visit& visit);

  /// An entry is where the neighbour's row starts: its number times `row_words`.
  const Adjacency& lists() const { return *lists_; }
  Node blocks() const { return static_cast<Node>(blocks_.size()); }
  Node hub_blocks() const { return hubs_ / block_size; }
  Node size_of(Node block) const {
    return std::min(block_size, lists_->nodes() - block * block_size);
  }
  /// The ordered pairs that a batch counts for each source: those with later blocks count twice.
  std::uint64_t pairs_for_a_source(Node block) const {
    return 2 * std::uint64_t{lists_->nodes() - block * block_size} - size_of(block);
  }

  std::span<const Run> runs() const { return runs_; }
  std::span<const Run> runs_of(Node block) const {
    return runs().subspan(blocks_[block].first_run, blocks_[block].runs);
  }
  /// The greatest depth in a block, in half steps.
  Node deepest(Node block) const { return blocks_[block].deepest; }
  /// The last block that holds a part of any piece of this one.
  Node end_of_pieces(Node block) const {
    return (pieces_[blocks_[block].last_piece].end - 1) / block_size;
  }

 private:
  struct Piece {
    Node size = 0;
    Node end = 0;
  };
  struct Block {
    Node last_piece = 0;
    Node next_number = 0;
    Node first_run = 0;
    Node runs = 0;
    Node deepest = 0;
  };

  void choose_hubs(const Adjacency& network, Node most_levels);
  void find_pieces(const Adjacency& network);
  void sort_others(Node keys, const auto& key_of);
  void place_pieces();
  void sort_within_blocks();
  bool is_lone(Node old) const { return old >= hubs_ && pieces_[piece_of_[old]].size == 1; }
  void find_runs(const Adjacency& network);
  void renumber(Adjacency& network);

  const Adjacency* lists_ = nullptr;
  Node hubs_ = 0;
  std::vector<Piece> pieces_;
  std::vector<Block> blocks_;
  std::vector<Run> runs_;
  Adjacency moved_;  ///< the lists' new starts, and the entries that are on their way
  // These hold old numbers.
  std::vector<Node> order_;
  std::vector<Node> sorted_;
  std::vector<Node> queue_;
  // These are indexed by old numbers.
  std::vector<Node> depths_;
  std::vector<Node> piece_of_;
  std::vector<Node> numbers_;
};

}  // namespace netfit::graph
