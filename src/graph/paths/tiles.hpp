#pragma once

#include <atomic>
#include <mutex>
#include <span>
#include <vector>

#include "graph/paths/rows.hpp"

namespace netfit::graph {

/// What each batch of hubs found for each later block, level by level. Distance is symmetric, so
/// the transposed tile holds those hubs' rows in the later block's own batch.
class Tiles {
 public:
  struct Place {
    Node hub_block;
    Node block;
    Node level;
  };

  void clear(Node hub_blocks, Node blocks);

  /// Call for each level in turn, from the first at which the block's rows have any bit. Only the
  /// `open` runs' rows are read. The others are full, and the level with none open is the last.
  void save(Place place, const Row* rows, std::span<const Run* const> open);
  void finish(Node hub_block);

  /// Batches may load from this many of the first hub blocks.
  Node finished() const { return finished_; }
  /// Writes the hubs' rows. Bits beyond the end of a short block are set, as in `empty`.
  void load(Place place, const Row& empty, Row* hub_rows) const;

 private:
  struct Tile {
    const Row* rows;  ///< of the runs, end to end
    std::vector<const Run*> runs;
  };
  struct History {
    Node first_full_level = 0;
    std::vector<Tile> tiles;  ///< of the levels just before it
  };

  Row* new_rows(std::size_t count);

  Node blocks_ = 0;
  std::vector<History> histories_;
  std::atomic<Node> finished_ = 0;

  std::mutex mutex_;  ///< for all below
  std::vector<bool> is_finished_;
  std::vector<RowBuffer> pages_;
  std::size_t rows_used_ = 0;
};

}  // namespace netfit::graph
