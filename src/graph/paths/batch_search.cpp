// A breadth-first search from a block of 512 sources at once. A node's row has a bit for each
// source within `level` steps, and is the union of its neighbours' rows of the level before. A pair
// at distance d is missing from d levels, so the sum of distances is the count of missing bits.
//
// Why it is fast:
// - A batch counts only its own and later blocks, since distance is symmetric.
// - Hubs, whose long lists would take most of the time, are sources first. Later batches get the
//   hubs' rows by transposing what was found then.
// - With those rows given, no search need pass through a hub. The rest of the network falls into
//   pieces, and a piece is dropped once all its nodes have been sources.
// - A node is dropped once its row is full.

#include "graph/paths/batch_search.hpp"

#include "graph/paths/kernels.hpp"
#include "graph/paths/layout.hpp"
#include "graph/paths/share_work.hpp"
#include "graph/paths/tiles.hpp"

namespace netfit::graph {
namespace {

class Batch {
 public:
  /// What the levels from 2 on add to the distances.
  Distances search(const Layout& layout, Tiles& tiles, Node own_block) {
    layout_ = &layout;
    tiles_ = &tiles;
    own_ = own_block;
    known_ = std::min(tiles.finished(), own_);
    open_nodes();
    take_first_level();
    Distances found;
    for (Node level = 2;; ++level) {
      const std::uint64_t missing = pull_targets(level);
      if (missing == 0) break;
      found.sum += missing;
      found.longest = level + 1;
      prepare_relays(level);
      std::swap(level_.before, level_.after);
    }
    if (is_hub_batch()) tiles.finish(own_);
    return found;
  }

 private:
  bool is_hub_batch() const { return own_ < layout_->hub_blocks(); }

  std::span<Node> open_in(Node block) {
    return {open_.data() + std::size_t{block} * block_size, open_counts_[block]};
  }

  void open_nodes() {
    // With several threads, a batch can begin before all the hubs are done.
    const bool in_pieces = known_ == layout_->hub_blocks();
    open_.resize(layout_->lists().nodes());
    open_counts_.assign(layout_->blocks(), 0);
    for (Node block = known_; block < layout_->blocks(); ++block) {
      const Node first = block * block_size;
      Node count = 0;
      for (Node node = first; node < first + layout_->size_of(block); ++node) {
        open_[first + count] = node;
        count += block >= own_ || !in_pieces || layout_->last_block_of(node) >= own_ ? 1 : 0;
      }
      open_counts_[block] = count;
    }
  }

  void take_first_level() {
    const Adjacency& lists = layout_->lists();
    Row* const rows = buffer_.reserve(2 * std::size_t{lists.nodes()});
    level_ = {.full = {}, .lists = &lists, .before = rows, .after = rows + lists.nodes()};
    for (Node block = 0; block < layout_->blocks(); ++block) {
      if (block < known_ || open_counts_[block] > 0) {
        std::fill_n(rows + std::size_t{block} * block_size, layout_->size_of(block), Row{});
      }
    }
    for (Node bit = 0; bit < layout_->size_of(own_); ++bit) {
      const Node source = own_ * block_size + bit;
      level_.full.set(bit);
      rows[source].set(bit);
      for (const Node neighbour : lists[source]) rows[neighbour].set(bit);
    }
  }

  /// Returns the ordered pairs that are further apart than `level`.
  std::uint64_t pull_targets(Node level) {
    std::uint64_t missing = 0;
    for (Node block = own_; block < layout_->blocks(); ++block) {
      if (open_counts_[block] == 0) continue;
      const Pulled pulled = kernels().pull(level_, open_in(block));
      open_counts_[block] = pulled.still_open;
      missing += (block == own_ ? 1 : 2) * pulled.missing_bits;
      const bool reached = pulled.missing_bits < layout_->size_of(block) * block_size;
      if (is_hub_batch() && block > own_ && reached) {
        tiles_->save({own_, block, level}, level_.after, open_in(block));
      }
    }
    return missing;
  }

  /// The earlier blocks are not counted, but paths lead through them.
  void prepare_relays(Node level) {
    for (Node block = 0; block < known_; ++block) {
      tiles_->load({block, own_, level}, level_.full, level_.after + block * block_size);
    }
    for (Node block = known_; block < own_; ++block) {
      if (open_counts_[block] == 0) continue;
      open_counts_[block] = kernels().relay(level_, open_in(block)).still_open;
    }
  }

  Level level_{};
  const Layout* layout_ = nullptr;
  Tiles* tiles_ = nullptr;
  Node own_ = 0;    ///< the block of the sources
  Node known_ = 0;  ///< the blocks whose rows come from tiles
  RowBuffer buffer_;
  std::vector<Node> open_;  ///< at the start of each block, its nodes whose rows are not full
  std::vector<Node> open_counts_;
};

Distances search_layout(const Layout& layout, Tiles& tiles, int threads) {
  tiles.clear(layout.hub_blocks(), layout.blocks());
  return share_work(layout.blocks(), threads, [&](Node block) {
    thread_local Batch batch;
    return batch.search(layout, tiles, block);
  });
}

}  // namespace

Distances search_batches(const Adjacency& network, const Visit& visit, int threads) {
  thread_local Layout layout;
  thread_local Tiles tiles;
  layout.arrange(network, visit);
  const std::uint64_t pairs = std::uint64_t{network.nodes()} * (network.nodes() - 1);
  const std::uint64_t unlinked = pairs - network.entries.size();
  Distances found{DistanceSum{pairs} + unlinked, pairs, unlinked > 0 ? 2U : 1U};
  if (unlinked > 0) found.add(search_layout(layout, tiles, threads));
  return found;
}

}  // namespace netfit::graph
