#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "graph/edge.hpp"
#include "graph/pair_set.hpp"

namespace netfit::graph {

/// At most `length` words from `start` on, wrapping at the end. A word is a number below the
/// length of the text.
struct Passage {
  std::span<const Node> words;
  std::size_t start = 0, length = 0;
};

/// Where piece number `piece` of so many evenly spaced `pieces` starts.
constexpr std::size_t start_of_piece(std::size_t piece, std::size_t pieces, std::size_t words) {
  return piece * words / pieces;
}

/// Reads a passage and links each word to the next. Nodes are numbered, and edges listed, in order
/// of appearance. It keeps its memory, so that small networks allocate nothing.
class WordLinker {
 public:
  /// `expected_nodes` affects speed and memory only.
  void open(const Passage& passage, Node expected_nodes);
  /// Stops after the word that brings the network to this size. False if the passage ends first.
  bool read_until(Node nodes);

  std::size_t words_read() const { return read_; }
  NetworkView view() const { return {static_cast<Node>(word_of_.size()), edges_}; }
  /// Hands over the edges; call open() before any further use.
  std::vector<Edge> take_edges() { return std::move(edges_); }

 private:
  static constexpr Node unseen = ~Node{0};

  Node node_of(Node word);

  Passage passage_;
  std::size_t read_ = 0;
  Node previous_ = 0;
  std::vector<Node> node_of_, word_of_;
  std::vector<Edge> edges_;
  PairSet pairs_;
};

}  // namespace netfit::graph
