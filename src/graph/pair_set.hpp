#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "graph/edge.hpp"
#include "graph/prefetch.hpp"

namespace netfit::graph {

/// A set of unordered pairs of distinct nodes: one bit a pair where that takes little memory for
/// each member, and a hash table otherwise. The two behave alike, so the choice changes no result.
class PairSet {
 public:
  /// Empties the set, for about `members` pairs of nodes below `nodes`. Keeps its memory.
  void reset(Node nodes, double members);

  bool contains(Node a, Node b) const {
    const std::uint64_t key = key_of(a, b);
    return bitmap_ ? (words_[key / 64] & bit_of(key)) != 0 : words_[slot_of(key)] == key;
  }

  /// False if the pair was there already.
  bool insert(Node a, Node b) {
    const std::uint64_t key = key_of(a, b);
    if (!bitmap_) return insert_hashed(key);
    const std::uint64_t before = words_[key / 64];
    words_[key / 64] = before | bit_of(key);
    return (before & bit_of(key)) == 0;
  }

  /// False if the pair was not there.
  bool erase(Node a, Node b);

  /// `a` may equal `b` here.
  void prefetch(Node a, Node b) const {
    const std::uint64_t key = key_of(a, b);
    fetch_early(&words_[bitmap_ ? key / 64 : home_of(key)]);
  }

 private:
  /// The place in the lower triangle. Distinct nodes never give `vacant`.
  static std::uint64_t key_of(Node a, Node b) {
    const std::uint64_t high = std::max(a, b);
    return high * (high + 1) / 2 + (a ^ b ^ high);
  }
  static std::uint64_t bit_of(std::uint64_t key) { return std::uint64_t{1} << (key % 64); }
  static constexpr std::uint64_t vacant = 0;

  std::size_t home_of(std::uint64_t key) const {
    constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
    return (key * golden) >> shift_;
  }
  /// Where the key is, or else where it would go.
  std::size_t slot_of(std::uint64_t key) const {
    std::size_t slot = home_of(key);
    while (words_[slot] != key && words_[slot] != vacant) slot = (slot + 1) & (words_.size() - 1);
    return slot;
  }
  bool insert_hashed(std::uint64_t key) {
    const std::size_t slot = slot_of(key);
    if (words_[slot] == key) return false;
    words_[slot] = key;
    if (4 * ++members_ > 3 * words_.size()) double_table();
    return true;
  }
  void empty_table(std::size_t slots);
  void double_table();

  std::vector<std::uint64_t> words_;
  bool bitmap_ = false;
  int shift_ = 0;
  std::size_t members_ = 0;  ///< counted for the hash table only
};

}  // namespace netfit::graph
