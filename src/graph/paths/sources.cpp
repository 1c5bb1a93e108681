#include "graph/paths/sources.hpp"

#include <algorithm>
#include <iterator>

namespace netfit::graph {

Node Sources::wait_of(const Run& run) const {
  // Up to this depth a source is in the middle. So no row is surely full while one still waits.
  constexpr Node middle = 4;
  // The hubs' rows come from tiles, in which no source waits.
  if (layout_.hub_blocks() > 0) return 0;
  return (std::max(layout_.deepest(block_), middle) - std::max(run.depth, middle)) / 2;
}

bool Sources::have_long_lists() const {
  constexpr std::uint64_t many_for_a_row = 16;
  const Adjacency& lists = layout_.lists();
  const Node first = block_ * block_size;
  const std::uint64_t ends = lists.starts[first + layout_.size_of(block_)] - lists.starts[first];
  return layout_.hub_blocks() > 0 && ends > many_for_a_row * lists.nodes();
}

/// A word at a time, since one word of each row fits in the cache where the rows do not.
void Sources::mark_all(const Level& level) {
  const Adjacency& lists = layout_.lists();
  const std::size_t nodes = lists.nodes();
  const Row empty = empty_row();
  auto* const columns = reinterpret_cast<std::uint64_t*>(level.after);
  for (Node word = 0; word < row_words; ++word) {
    std::uint64_t* const column = columns + word * nodes;
    std::fill_n(column, nodes, empty.words[word]);
    const Node end = std::min((word + 1) * word_bits, layout_.size_of(block_));
    for (Node bit = word * word_bits; bit < end; ++bit) {
      const Node source = block_ * block_size + bit;
      const std::uint64_t mark = std::uint64_t{1} << bit % word_bits;
      column[source] |= mark;
#pragma GCC unroll 4
      for (const Node offset : lists[source]) column[offset / row_words] |= mark;
    }
  }
  for (std::size_t node = 0; node < nodes; ++node) {
    Row& row = level.before[node];
    for (Node word = 0; word < row_words; ++word) row.words[word] = columns[word * nodes + node];
  }
  waiting_ = {};
}

std::span<const Run> Sources::set_out(Node level, Row* rows) {
  const auto waits = [&](const Run& run) { return wait_of(run) >= level; };
  const std::span<const Run> leaving(std::ranges::partition_point(waiting_, waits), waiting_.end());
  waiting_ = waiting_.first(waiting_.size() - leaving.size());
  for (const Run& run : leaving) {
    for (Node source = run.first; source < run.first + run.count; ++source) {
      const Node bit = source % block_size;
      rows[source].set(bit);
      for (const Node offset : layout_.lists()[source]) rows[offset / row_words].set(bit);
    }
  }
  return leaving;
}

std::uint64_t Sources::pairs_waited() const {
  std::uint64_t levels = 0;
  for (const Run& run : layout_.runs_of(block_)) levels += std::uint64_t{wait_of(run)} * run.count;
  return levels * layout_.pairs_for_a_source(block_);
}

Node Sources::shortest_wait(std::span<const Runs> open, const Row* rows) const {
  const std::span<const Run> runs = layout_.runs_of(block_);
  if (wait_of(runs.front()) == 0) return 0;
  Node bit = layout_.size_of(block_) - 1;
  Row common = full_row;
  for (const Runs& of_block : open) {
    for (const Run* run : of_block) {
      for (const Row& row : std::span(rows + run->first, run->count)) {
        for (Node word = 0; word < row_words; ++word) common.words[word] &= row.words[word];
      }
      if (!common.has(bit)) return 0;
    }
  }
  while (common.has(bit)) --bit;
  const Node source = block_ * block_size + bit;
  return wait_of(*std::prev(std::ranges::upper_bound(runs, source, {}, &Run::first)));
}

}  // namespace netfit::graph
