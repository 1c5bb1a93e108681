#pragma once

#include <span>
#include <vector>

#include "graph/adjacency.hpp"
#include "graph/paths/distances.hpp"
#include "graph/paths/rows.hpp"

namespace netfit::graph {

inline constexpr Node most_small_nodes = block_size;

/// Rows are fetched this many list entries ahead, so the lists must end in as many spare ones.
inline constexpr Node lookahead = 24;

/// One step of a batch: a node's row `after` is the union of its neighbours' rows `before`.
struct Level {
  const Adjacency* lists;  ///< as Layout gives them
  Row* before;
  Row* after;
};

struct Pulled {
  Node still_open = 0;
  Node missing_bits = 0;
};

/// The inner loops, compiled for one instruction set.
struct Kernels {
  const char* name;
  /// Takes a step for the `open` nodes, and moves those whose rows are not yet full to the front.
  /// The rows of the nodes from `unread_from` on are counted, but not stored.
  Pulled (*pull)(const Level& level, std::span<Node> open, Node unread_from);
  /// The same, but counts no bits.
  Pulled (*relay)(const Level& level, std::span<Node> open, Node unread_from);
  /// Takes a step by adding the rows of `nodes` to their neighbours'.
  void (*push)(const Level& level, std::span<const Node> nodes);
  /// The bits that two runs of rows share.
  Node (*count_common)(const Row* first, const Row* second, Node rows);
  /// Of a square of `block_size` rows, given one by one.
  void (*transpose)(const Row* const* from, Row* to);
  /// For at most `most_small_nodes` nodes, connected or not.
  Distances (*search_small)(NetworkView network);
};

/// Those that this processor can run, widest first.
std::vector<const Kernels*> runnable_kernels();

/// Those in use.
const Kernels& kernels();

}  // namespace netfit::graph
