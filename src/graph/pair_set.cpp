#include "graph/pair_set.hpp"

#include <bit>

#include "core/huge_pages.hpp"

namespace netfit::graph {

void PairSet::reset(Node nodes, double members) {
  // A bitmap of all pairs is the quickest, so it may be large as long as it stays within the
  // caches.
  constexpr double cached_bytes_each = 128;
  constexpr double cached_bytes = 16 << 20;
  constexpr double hashed_for_a_node = 8;
  const std::size_t all_words = key_of(nodes, nodes) / 64 + 1;
  const double bytes = std::max(members, std::min(cached_bytes_each * members, cached_bytes));
  const bool whole = static_cast<double>(all_words * sizeof(std::uint64_t)) <= bytes;
  const std::size_t words = whole ? all_words : static_cast<std::size_t>(members / 8) + 1;
  bitmap_.clear();
  reserve_in_huge_pages(bitmap_, words);
  bitmap_.resize(words);
  bits_ = 64 * words;
  hashed_ = 0;
  const double hashed = whole ? 0 : std::min(members, hashed_for_a_node * nodes);
  empty_table(std::bit_ceil(static_cast<std::size_t>(2 * hashed) + 2));
}

bool PairSet::erase(Node a, Node b) {
  if (!contains(a, b)) return false;
  const Key key = key_of(a, b);
  if (key < bits_) {
    bitmap_[key / 64] &= ~bit_of(key);
    return true;
  }
  // Later keys of the same run move back, so that no search stops short at the hole.
  const std::size_t mask = table_.size() - 1;
  std::size_t hole = slot_of(key);
  for (std::size_t slot = (hole + 1) & mask; table_[slot] != vacant; slot = (slot + 1) & mask) {
    if (((slot - home_of(table_[slot])) & mask) >= ((slot - hole) & mask)) {
      table_[hole] = table_[slot];
      hole = slot;
    }
  }
  table_[hole] = vacant;
  --hashed_;
  return true;
}

void PairSet::empty_table(std::size_t slots) {
  table_.clear();
  reserve_in_huge_pages(table_, slots);
  table_.resize(slots, vacant);
  shift_ = 64 - std::countr_zero(slots);
}

void PairSet::double_table() {
  std::vector<Key> old;
  old.swap(table_);
  empty_table(2 * old.size());
  for (const Key key : old) {
    if (key != vacant) table_[slot_of(key)] = key;
  }
}

}  // namespace netfit::graph
