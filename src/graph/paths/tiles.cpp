#include "graph/paths/tiles.hpp"

#include <algorithm>
#include <cstring>

#include "graph/paths/kernels.hpp"

namespace netfit::graph {

void Tiles::clear(Node hub_blocks, Node blocks) {
  blocks_ = blocks;
  histories_.resize(std::max(histories_.size(), std::size_t{hub_blocks} * blocks));
  for (History& history : histories_) history.tiles.clear();
  finished_ = 0;
  is_finished_.assign(hub_blocks, false);
  tiles_used_ = 0;
}

Row* Tiles::new_tile() {
  constexpr std::size_t page_rows = RowBuffer::huge_page_bytes / sizeof(Row);
  const std::scoped_lock lock(mutex_);
  const std::size_t first_row = tiles_used_++ * block_size;
  if (first_row / page_rows == pages_.size()) pages_.emplace_back();
  return pages_[first_row / page_rows].reserve(page_rows) + first_row % page_rows;
}

void Tiles::save(Place place, const Row* rows, std::span<const Node> open) {
  History& history = histories_[std::size_t{place.hub_block} * blocks_ + place.block];
  history.first_full_level = place.level;
  if (open.empty()) return;
  Row* const tile = new_tile();
  if (open.size() < block_size) std::memset(tile, 0xff, block_size * sizeof(Row));
  for (const Node node : open) tile[node % block_size] = rows[node];
  history.tiles.push_back(tile);
}

void Tiles::finish(Node hub_block) {
  const std::scoped_lock lock(mutex_);
  is_finished_[hub_block] = true;
  while (finished_ < is_finished_.size() && is_finished_[finished_]) ++finished_;
}

void Tiles::load(Place place, const Row& full, Row* hub_rows) const {
  const History& history = histories_[std::size_t{place.hub_block} * blocks_ + place.block];
  // One level after a row is full, so are its neighbours', and nothing reads it again.
  if (place.level > history.first_full_level) return;
  const std::size_t levels_to_go = history.first_full_level - place.level;
  if (levels_to_go == 0) {
    std::fill_n(hub_rows, block_size, full);
  } else if (levels_to_go > history.tiles.size()) {
    std::fill_n(hub_rows, block_size, Row{});
  } else {
    kernels().transpose(history.tiles[history.tiles.size() - levels_to_go], hub_rows);
    if (place.block + 1 < blocks_) return;
    // The last block may be short, and its tiles have rows to spare.
    for (Row& row : std::span(hub_rows, block_size)) {
      for (Node word = 0; word < row_words; ++word) row.words[word] &= full.words[word];
    }
  }
}

}  // namespace netfit::graph
