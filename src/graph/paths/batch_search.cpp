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
// - Where there are no hubs, the first levels push from the few rows that have any bit.

#include "graph/paths/batch_search.hpp"

#include <numeric>

#include "graph/paths/kernels.hpp"
#include "graph/paths/layout.hpp"
#include "graph/paths/share_work.hpp"
#include "graph/paths/tiles.hpp"
#include "graph/paths/wave.hpp"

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
    empty_ = bits_from(layout.size_of(own_));
    open_nodes();
    take_first_level();
    bool pushing = start_wave();
    Distances found;
    for (Node level = 2;; ++level) {
      pushing = pushing && wave_.is_thin();
      const std::uint64_t missing = pushing ? wave_.push(level_) : pull_targets(level);
      if (missing == 0) break;
      found.sum += missing;
      found.longest = level + 1;
      if (!pushing) prepare_relays(level);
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

  /// With several threads, a batch can begin before all the hubs are done.
  bool in_pieces() const { return known_ == layout_->hub_blocks(); }

  Node unread_from(Node block) const {
    return in_pieces() ? layout_->first_lone_in(block)
                       : block * block_size + layout_->size_of(block);
  }

  void open_nodes() {
    open_.resize(layout_->lists().nodes());
    open_counts_.assign(layout_->blocks(), 0);
    for (Node block = known_; block < layout_->blocks(); ++block) {
      const Node first = block * block_size;
      if (block >= own_ || !in_pieces()) {
        open_counts_[block] = layout_->size_of(block);
        std::iota(open_in(block).begin(), open_in(block).end(), first);
      } else if (layout_->end_of_last_piece(block) >= own_) {
        for (Node node = first; node < unread_from(block); ++node) {
          if (layout_->in_last_piece(node)) open_[first + open_counts_[block]++] = node;
        }
      }
    }
  }

  void take_first_level() {
    const Adjacency& lists = layout_->lists();
    Row* const rows = buffer_.reserve(2 * std::size_t{lists.nodes()});
    level_ = {.lists = &lists, .before = rows, .after = rows + lists.nodes()};
    for (Node block = 0; block < layout_->blocks(); ++block) {
      if (block >= known_ && open_counts_[block] == 0) continue;
      const Node first = block * block_size;
      std::fill(rows + first, rows + unread_from(block), Row(empty_));
    }
    for (Node bit = 0; bit < layout_->size_of(own_); ++bit) {
      const Node source = own_ * block_size + bit;
      rows[source].set(bit);
      for (const Node offset : lists[source]) rows[offset / row_words].set(bit);
    }
  }

  /// Hubs are reached at once, and a wave that holds them is never thin.
  bool start_wave() {
    if (layout_->hub_blocks() > 0) return false;
    wave_.start(*layout_, own_);
    if (wave_.is_thin()) std::fill_n(level_.after, layout_->lists().nodes(), Row(empty_));
    return true;
  }

  /// Returns the ordered pairs that are further apart than `level`.
  std::uint64_t pull_targets(Node level) {
    std::uint64_t missing = 0;
    for (Node block = own_; block < layout_->blocks(); ++block) {
      if (open_counts_[block] == 0) continue;
      const Pulled pulled = kernels().pull(level_, open_in(block), unread_from(block));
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
      tiles_->load({block, own_, level}, empty_, level_.after + block * block_size);
    }
    for (Node block = known_; block < own_; ++block) {
      if (open_counts_[block] == 0) continue;
      open_counts_[block] = kernels().relay(level_, open_in(block), unread_from(block)).still_open;
    }
  }

  Row empty_{};  ///< a short batch's spare bits count as reached
  Level level_{};
  const Layout* layout_ = nullptr;
  Tiles* tiles_ = nullptr;
  Node own_ = 0;    ///< the block of the sources
  Node known_ = 0;  ///< the blocks whose rows come from tiles
  Wave wave_;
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
