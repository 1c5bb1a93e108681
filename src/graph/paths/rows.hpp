#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "graph/edge.hpp"

namespace netfit::graph {

/// Nodes are taken a block at a time: the sources of one batch, or the rows of one tile.
inline constexpr Node block_size = 512;
inline constexpr Node word_bits = 64;
inline constexpr Node row_words = block_size / word_bits;

/// One bit for each source of a batch; a cache line.
struct alignas(64) Row {
  std::array<std::uint64_t, row_words> words;

  constexpr void set(Node bit) { words[bit / word_bits] |= std::uint64_t{1} << bit % word_bits; }
  constexpr bool has(Node bit) const {
    return (words[bit / word_bits] >> bit % word_bits & 1) != 0;
  }
  constexpr void clear_from(Node bit) {
    for (Node word = bit / word_bits, kept = bit % word_bits; word < row_words; ++word, kept = 0) {
      words[word] &= (std::uint64_t{1} << kept) - 1;
    }
  }
};

/// The bits from `first` on.
constexpr Row bits_from(Node first) {
  Row row{};
  for (Node bit = first; bit < block_size; ++bit) row.set(bit);
  return row;
}

inline constexpr Row full_row = bits_from(0);

/// Consecutive nodes of a block that are alike, so that one tight loop serves them all.
struct Run {
  static constexpr Node long_list = 13;

  Node first = 0;
  Node count = 0;
  Node degree = 0;    ///< or `long_list`, for any from that on
  Node depth = 0;     ///< in half steps; see depths.hpp
  bool lone = false;  ///< with only hubs for neighbours
};

/// Uninitialised rows. They are read at random, so large buffers ask for huge pages.
class RowBuffer {
 public:
  static constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

  /// At least `count` rows. Their contents are lost if the buffer has to grow.
  Row* reserve(std::size_t count);

 private:
  struct Free {
    void operator()(Row* rows) const { std::free(rows); }
  };
  std::unique_ptr<Row, Free> rows_;
  std::size_t capacity_ = 0;
};

}  // namespace netfit::graph
