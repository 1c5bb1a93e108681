#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "graph/adjacency.hpp"
#include "graph/paths/distances.hpp"
#include "graph/paths/rows.hpp"

namespace netfit::graph {

inline constexpr Node most_small_nodes = block_size;

/// A rough estimate's sources, and the most nodes that it serves.
inline constexpr Node few_sources = 32, most_rough_nodes = 3000;
using FewSources = std::span<const Node, few_sources>;

/// Of the distances from the sources to all nodes, and to one another.
struct FewSums {
  std::uint32_t to_all = 0, within = 0, longest = 0;
};

/// One step of a batch: a node's row `after` is the union of its neighbours' rows `before`.
struct Level {
  const Adjacency* lists;  ///< as Layout gives them
  Row* before;
  Row* after;
  bool reads_lone = false;      ///< whether the rows of lone nodes are needed
  std::int64_t full_depth = 0;  ///< rows no deeper than this are surely full, and are not written
};

using Runs = std::vector<const Run*>;

/// The inner loops, compiled for one instruction set.
struct Kernels {
  std::string_view name;
  /// Takes a step for the `open` runs, and returns the bits that their rows still lack. The full
  /// runs leave, and those of them that were written are added to `closed`.
  Node (*pull)(const Level& level, Runs& open, Runs& closed);
  /// The same without counting.
  void (*relay)(const Level& level, Runs& open, Runs& closed);
  /// Takes a step by adding the rows of `nodes` to their neighbours'.
  void (*push)(const Level& level, std::span<const Node> nodes);
  /// The bits that two runs of rows share.
  Node (*count_common)(const Row* first, const Row* second, Node rows);
  /// Of a square of `block_size` rows, given one by one.
  void (*transpose)(const Row* const* from, Row* to);
  /// For at most `most_small_nodes` nodes, connected or not.
  Distances (*search_small)(NetworkView network);
  /// For at most `most_rough_nodes` nodes. Nothing unless they are connected.
  std::optional<FewSums> (*search_few)(NetworkView network, FewSources sources);
};

/// Those that this processor can run, the preferred one first.
std::vector<const Kernels*> runnable_kernels();

/// Those in use.
const Kernels& kernels();

}  // namespace netfit::graph
