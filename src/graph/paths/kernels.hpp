#pragma once

#include <span>
#include <vector>

#include "graph/adjacency.hpp"
#include "graph/paths/distances.hpp"
#include "graph/paths/rows.hpp"

namespace netfit::graph {

inline constexpr Node most_small_nodes = 256;

/// Rows are fetched this many list entries ahead, so the lists must end in as many spare ones.
inline constexpr Node lookahead = 24;

/// One step of a batch: a node's row `after` is the union of its neighbours' rows `before`.
struct Level {
  Row full;  ///< all the sources
  const Adjacency* lists;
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
  Pulled (*pull)(const Level& level, std::span<Node> open);
  /// The same, but counts no bits.
  Pulled (*relay)(const Level& level, std::span<Node> open);
  /// Of a square of `block_size` rows.
  void (*transpose)(const Row* from, Row* to);
  /// For at most `most_small_nodes` nodes, connected or not.
  Distances (*search_small)(NetworkView network);
};

/// Those that this processor can run, widest first.
std::vector<const Kernels*> runnable_kernels();

/// Those in use.
const Kernels& kernels();

}  // namespace netfit::graph
