#include "graph/pair_set.hpp"

#include <bit>

#include "core/huge_pages.hpp"

namespace netfit::graph {

void PairSet::reset(Node nodes, double members) {
  // A bitmap is the quicker, so it may be the larger as long as it stays within the caches.
  constexpr double table_bytes_each = 16;
  constexpr double cached_bytes_each = 128;
  constexpr double cached_bytes = 16 << 20;
  const std::size_t words = key_of(nodes, nodes) / 64 + 1;
  bitmap_ =
      static_cast<double>(words * sizeof(std::uint64_t)) <=
      std::max(table_bytes_each * members, std::min(cached_bytes_each * members, cached_bytes));
  members_ = 0;
  if (bitmap_) {
    words_.clear();
    reserve_in_huge_pages(words_, words);
    words_.resize(words);
  } else {
    empty_table(std::bit_ceil(static_cast<std::size_t>(2 * members) + 2));
  }
}

bool PairSet::erase(Node a, Node b) {
  if (!contains(a, b)) return false;
  const std::uint64_t key = key_of(a, b);
  if (bitmap_) {
    words_[key / 64] &= ~bit_of(key);
    return true;
  }
  // Later keys of the same run move back, so that no search stops short at the hole.
  const std::size_t mask = words_.size() - 1;
  std::size_t hole = slot_of(key);
  for (std::size_t slot = (hole + 1) & mask; words_[slot] != vacant; slot = (slot + 1) & mask) {
    if (((slot - home_of(words_[slot])) & mask) >= ((slot - hole) & mask)) {
      words_[hole] = words_[slot];
      hole = slot;
    }
  }
  words_[hole] = vacant;
  --members_;
  return true;
}

void PairSet::empty_table(std::size_t slots) {
  words_.clear();
  reserve_in_huge_pages(words_, slots);
  words_.resize(slots, vacant);
  shift_ = 64 - std::countr_zero(slots);
}

void PairSet::double_table() {
  std::vector<std::uint64_t> old;
  old.swap(words_);
  empty_table(2 * old.size());
  for (const std::uint64_t key : old) {
    if (key != vacant) words_[slot_of(key)] = key;
  }
}

}  // namespace netfit::graph
