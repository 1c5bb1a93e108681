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
// - Nodes are taken in runs of equal degree and depth, whose loops have no branch. A run is dropped
//   once its rows are full, or as soon as the way by the greatest hubs shows that they are.
// - Deep nodes are sources first, since later batches need their rows for few levels.
// - Where there are no hubs, the sources set out so as to reach the middle together, and the levels
//   until then push from the few rows that have any bit.

#include "graph/paths/batch_search.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "graph/paths/kernels.hpp"
#include "graph/paths/layout.hpp"
#include "graph/paths/share_work.hpp"
#include "graph/paths/sources.hpp"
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
    Sources sources(layout, own_);
    empty_ = sources.empty_row();
    open_runs();
    bool pushing = take_first_level(sources);
    const auto targets = std::span(open_).subspan(own_, layout.blocks() - own_);
    Distances found;
    for (Node level = 2;; ++level) {
      level_.full_depth = full_depth(level);
      const std::uint64_t missing = pushing ? wave_.push(level_) : pull_targets(level);
      if (missing == 0) break;
      found.sum += missing;
      found.longest =
          std::max(found.longest, level + 1 - sources.shortest_wait(targets, level_.after));
      if (!pushing && any_target_open(level + 1)) prepare_relays(level);
      std::swap(level_.before, level_.after);
      fill_closed_runs(level + 1);
      const std::span<const Run> started = sources.set_out(level, level_.before);
      if (pushing) wave_.add(started);
      pushing = pushing && wave_.is_thin();
    }
    found.sum -= sources.pairs_waited();
    if (is_hub_batch()) tiles.finish(own_);
    return found;
  }

 private:
  bool is_hub_batch() const { return own_ < layout_->hub_blocks(); }

  /// With several threads, a batch can begin before all the hubs are done.
  bool in_pieces() const { return known_ == layout_->hub_blocks(); }
  bool is_read(const Run& run) const { return !run.lone || !in_pieces(); }

  /// No source is further from a node than their two depths together. Such a row need not even be
  /// written, since one level later the same holds for its neighbours.
  std::int64_t full_depth(Node level) const {
    return 2 * std::int64_t{level} - layout_->deepest(own_);
  }
  bool is_surely_full(Node depth, Node level) const { return depth <= full_depth(level); }

  /// Whether the bits of an earlier block's row would reach every target after it is surely full.
  /// Its piece goes on only with nodes that are no deeper than the sources.
  bool is_too_late(Node depth, Node level) const {
    const Node target = in_pieces() ? layout_->deepest(own_) : deepest_target_;
    return is_surely_full(target, level + (std::max(depth, target + 2) - target + 1) / 2);
  }

  void open_runs() {
    open_.resize(std::max<std::size_t>(open_.size(), layout_->blocks()));
    closed_.clear();
    deepest_target_ = 0;
    for (Node block = known_; block < layout_->blocks(); ++block) {
      open_[block].clear();
      if (block < own_ && in_pieces() && layout_->end_of_pieces(block) < own_) continue;
      for (const Run& run : layout_->runs_of(block)) {
        if (block >= own_ || is_read(run)) open_[block].push_back(&run);
      }
      if (block >= own_) deepest_target_ = std::max(deepest_target_, layout_->deepest(block));
    }
  }

  bool any_target_open(Node level) const { return !is_surely_full(deepest_target_, level); }

  void clear_rows(Row* rows, Node count) const {
    if (layout_->size_of(own_) == block_size) {
      std::memset(rows, 0, count * sizeof(Row));
    } else {
      std::fill_n(rows, count, Row(empty_));
    }
  }

  /// Returns whether the next level is to be pushed.
  bool take_first_level(Sources& sources) {
    const Adjacency& lists = layout_->lists();
    Row* const rows = buffer_.reserve(2 * std::size_t{lists.nodes()});
    level_ = {
        .lists = &lists, .before = rows, .after = rows + lists.nodes(), .reads_lone = !in_pieces()};
    if (sources.have_long_lists()) {
      sources.mark_all(level_);
      return false;
    }
    clear_rows(rows, known_ * block_size);
    for (Node block = known_; block < layout_->blocks(); ++block) {
      // The runs that are read come first.
      Node count = 0;
      for (const Run* run : open_[block]) count += is_read(*run) ? run->count : 0;
      clear_rows(rows + block * block_size, count);
    }
    const std::span<const Run> started = sources.set_out(1, rows);
    // Hubs are reached at once, and a wave that holds them is never thin.
    if (layout_->hub_blocks() > 0) return false;
    wave_.start(*layout_, own_);
    wave_.add(started);
    if (wave_.is_thin()) clear_rows(level_.after, lists.nodes());
    return wave_.is_thin();
  }

  /// A run that has just become full is so in one buffer only.
  void fill_closed_runs(Node level) {
    for (const Run* run : closed_) {
      if (is_surely_full(run->depth, level)) continue;
      std::fill_n(level_.after + run->first, run->count, full_row);
    }
    closed_.clear();
  }

  /// Returns the ordered pairs that are further apart than `level`.
  std::uint64_t pull_targets(Node level) {
    const auto pull = kernels().pull;
    std::uint64_t missing_pairs = 0;
    for (Node block = own_; block < layout_->blocks(); ++block) {
      if (open_[block].empty()) continue;
      const std::uint64_t missing = pull(level_, open_[block], closed_);
      missing_pairs += (block == own_ ? 1 : 2) * missing;
      const bool reached = missing < layout_->size_of(block) * block_size;
      if (is_hub_batch() && block > own_ && reached) {
        tiles_->save({own_, block, level}, level_.after, open_[block]);
      }
    }
    return missing_pairs;
  }

  /// The earlier blocks are not counted, but paths lead through them.
  void prepare_relays(Node level) {
    for (Node block = 0; block < known_; ++block) {
      if (is_surely_full(layout_->deepest(block), level)) continue;
      tiles_->load({block, own_, level}, empty_, level_.after + block * block_size);
    }
    const auto relay = kernels().relay;
    for (Node block = known_; block < own_; ++block) {
      std::erase_if(open_[block], [&](const Run* run) { return is_too_late(run->depth, level); });
      relay(level_, open_[block], closed_);
    }
  }

  Row empty_{};
  Level level_{};
  const Layout* layout_ = nullptr;
  Tiles* tiles_ = nullptr;
  Node own_ = 0;    ///< the block of the sources
  Node known_ = 0;  ///< the blocks whose rows come from tiles
  Node deepest_target_ = 0;
  Wave wave_;
  RowBuffer buffer_;
  std::vector<Runs> open_;  ///< of each block, those that are not yet full
  Runs closed_;             ///< at this level
};

Distances search_layout(const Layout& layout, Tiles& tiles, int threads, Node stride) {
  tiles.clear(layout.hub_blocks(), layout.blocks());
  return share_work(layout.blocks(), threads, [&](Node block) {
    // A pointer, or a shared library would look the object up anew at every use.
    thread_local const auto batch = std::make_unique<Batch>();
    const bool taken = block < layout.hub_blocks() || block % stride == stride / 2;
    return taken ? batch->search(layout, tiles, block) : Distances{};
  });
}

}  // namespace

Distances search_batches(Adjacency& network, const Visit& visit, int threads, Node stride) {
  thread_local Layout layout;
  thread_local Tiles tiles;
  layout.arrange(network, visit);
  const std::uint64_t pairs = std::uint64_t{network.nodes()} * (network.nodes() - 1);
  const std::uint64_t unlinked = pairs - network.ends();
  Distances found{DistanceSum{pairs} + unlinked, pairs, unlinked > 0 ? 2U : 1U};
  if (unlinked > 0) found.add(search_layout(layout, tiles, threads, stride));
  return found;
}

}  // namespace netfit::graph
