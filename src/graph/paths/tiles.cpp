#include "graph/paths/tiles.hpp"

#include <algorithm>

#include "graph/paths/kernels.hpp"

namespace netfit::graph {
namespace {

void transpose_tile(const Row* next, std::span<const Run* const> runs, Row* to) {
  std::array<const Row*, block_size> rows;
  rows.fill(&full_row);
  for (const Run* run : runs) {
    for (const Row*& row : std::span(rows).subspan(run->first % block_size, run->count))
      row = next++;
  }
  kernels().transpose(rows.data(), to);
}

}  // namespace

void Tiles::clear(Node hub_blocks, Node blocks) {
  blocks_ = blocks;
  histories_.resize(std::max(histories_.size(), std::size_t{hub_blocks} * blocks));
  for (History& history : histories_) history.tiles.clear();
  finished_ = 0;
  is_finished_.assign(hub_blocks, false);
  rows_used_ = 0;
}

Row* Tiles::new_rows(std::size_t count) {
  constexpr std::size_t page_rows = RowBuffer::huge_page_bytes / sizeof(Row);
  const std::scoped_lock lock(mutex_);
  const std::size_t page = (rows_used_ + count - 1) / page_rows;
  const std::size_t first = std::max(rows_used_, page * page_rows);
  rows_used_ = first + count;
  if (page == pages_.size()) pages_.emplace_back();
  return pages_[page].reserve(page_rows) + first % page_rows;
}

void Tiles::save(Place place, const Row* rows, std::span<const Run* const> open) {
  History& history = histories_[std::size_t{place.hub_block} * blocks_ + place.block];
  history.first_full_level = place.level;
  if (open.empty()) return;
  std::size_t count = 0;
  for (const Run* run : open) count += run->count;
  Row* const tile = new_rows(count);
  history.tiles.push_back({tile, {open.begin(), open.end()}});
  Row* next = tile;
  for (const Run* run : open) next = std::copy_n(rows + run->first, run->count, next);
}

void Tiles::finish(Node hub_block) {
  const std::scoped_lock lock(mutex_);
  is_finished_[hub_block] = true;
  while (finished_ < is_finished_.size() && is_finished_[finished_]) ++finished_;
}

void Tiles::load(Place place, const Row& empty, Row* hub_rows) const {
  const History& history = histories_[std::size_t{place.hub_block} * blocks_ + place.block];
  // Two levels fill both of a batch's buffers.
  if (place.level > history.first_full_level + 1) return;
  const std::size_t levels_to_go =
      history.first_full_level - std::min(place.level, history.first_full_level);
  if (levels_to_go == 0 || levels_to_go > history.tiles.size()) {
    std::fill_n(hub_rows, block_size, levels_to_go == 0 ? full_row : empty);
  } else {
    const Tile& tile = history.tiles[history.tiles.size() - levels_to_go];
    transpose_tile(tile.rows, tile.runs, hub_rows);
  }
}

}  // namespace netfit::graph
