#include "graph/paths/tiles.hpp"

#include <algorithm>
#include <bit>

#include "graph/paths/kernels.hpp"

namespace netfit::graph {
namespace {

constexpr Row full_row = bits_from(0);

void transpose_tile(const Row* tile, Row* to) {
  std::array<const Row*, block_size> rows;
  rows.fill(&full_row);
  const Row* next = tile + 1;
  for (Node word = 0; word < row_words; ++word) {
    for (std::uint64_t open = tile->words[word]; open != 0; open &= open - 1) {
      rows[word * word_bits + std::countr_zero(open)] = next++;
    }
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

void Tiles::save(Place place, const Row* rows, std::span<const Node> open) {
  History& history = histories_[std::size_t{place.hub_block} * blocks_ + place.block];
  history.first_full_level = place.level;
  if (open.empty()) return;
  Row* const tile = new_rows(1 + open.size());
  *tile = {};
  for (std::size_t index = 0; index < open.size(); ++index) {
    tile->set(open[index] % block_size);
    tile[1 + index] = rows[open[index]];
  }
  history.tiles.push_back(tile);
}

void Tiles::finish(Node hub_block) {
  const std::scoped_lock lock(mutex_);
  is_finished_[hub_block] = true;
  while (finished_ < is_finished_.size() && is_finished_[finished_]) ++finished_;
}

void Tiles::load(Place place, const Row& empty, Row* hub_rows) const {
  const History& history = histories_[std::size_t{place.hub_block} * blocks_ + place.block];
  // One level after a row is full, so are its neighbours', and nothing reads it again.
  if (place.level > history.first_full_level) return;
  const std::size_t levels_to_go = history.first_full_level - place.level;
  if (levels_to_go == 0 || levels_to_go > history.tiles.size()) {
    std::fill_n(hub_rows, block_size, levels_to_go == 0 ? full_row : empty);
  } else {
    transpose_tile(history.tiles[history.tiles.size() - levels_to_go], hub_rows);
  }
}

}  // namespace netfit::graph
