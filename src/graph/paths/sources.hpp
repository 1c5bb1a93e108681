#pragma once

#include <span>

#include "graph/paths/kernels.hpp"
#include "graph/paths/layout.hpp"

namespace netfit::graph {

/// The sources of one batch, and when each sets out. Where there are no hubs, the shallower ones
/// wait, so that all reach the middle of the network together. Few rows have any bit until then,
/// and all fill soon after. A source that waits is no further behind than the deepest one.
class Sources {
 public:
  Sources(const Layout& layout, Node block)
      : layout_(layout), block_(block), waiting_(layout.runs_of(block)) {}

  /// A short batch's spare bits count as reached.
  Row empty_row() const { return bits_from(layout_.size_of(block_)); }

  /// Whether they have so many neighbours that mark_all() is the quicker way to start.
  bool have_long_lists() const;
  /// Writes the first level into all rows `before`, and spoils those `after`.
  void mark_all(const Level& level);
  /// Marks the first level of those whose turn has come after this level, and returns their runs.
  std::span<const Run> set_out(Node level, Row* rows);

  /// What their waiting adds to the missing bits of all levels together.
  std::uint64_t pairs_waited() const;
  /// The shortest wait of any source that some row of the `open` runs lacks.
  Node shortest_wait(std::span<const Runs> open, const Row* rows) const;

 private:
  Node wait_of(const Run& run) const;

  const Layout& layout_;
  Node block_;
  std::span<const Run> waiting_;  ///< where any waits at all, the deepest is last
};

}  // namespace netfit::graph
