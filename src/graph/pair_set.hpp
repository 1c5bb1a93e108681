#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "graph/edge.hpp"
#include "graph/prefetch.hpp"

namespace netfit::graph {

/// A set of unordered pairs of distinct nodes. Most edges of a grown network join its oldest nodes,
/// so pairs of those take a bit each, and only the rest go into a hash table. The two behave alike,
/// so where they meet changes no result.
class PairSet {
 public:
  /// A pair's place in the lower triangle.
  using Key = std::uint64_t;
  static Key key_of(Node a, Node b) {
    const std::uint64_t high = std::max(a, b);
    return high * (high + 1) / 2 + (a ^ b ^ high);
  }

  /// Empties the set, for about `members` pairs of nodes below `nodes`. Keeps its memory.
  void reset(Node nodes, double members);

  bool contains(Node a, Node b) const {
    const Key key = key_of(a, b);
    return key < bits_ ? (bitmap_[key / 64] & bit_of(key)) != 0 : table_[slot_of(key)] == key;
  }

  /// False if the pair was there already.
  bool insert(Node a, Node b) { return insert(key_of(a, b)); }
  bool insert(Key key) {
    if (key >= bits_) return insert_hashed(key);
    const std::uint64_t before = bitmap_[key / 64];
    bitmap_[key / 64] = before | bit_of(key);
    return (before & bit_of(key)) == 0;
  }

  /// False if the pair was not there.
  bool erase(Node a, Node b);

  void prefetch(Key key) const {
    fetch_early(key < bits_ ? &bitmap_[key / 64] : &table_[home_of(key)]);
  }

 private:
  static std::uint64_t bit_of(Key key) { return std::uint64_t{1} << (key % 64); }
  static constexpr Key vacant = 0;  ///< always within the bitmap

  std::size_t home_of(Key key) const {
    constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
    return (key * golden) >> shift_;
  }
  /// Where the key is, or else where it would go.
  std::size_t slot_of(Key key) const {
    std::size_t slot = home_of(key);
    while (table_[slot] != key && table_[slot] != vacant) slot = (slot + 1) & (table_.size() - 1);
    return slot;
  }
  bool insert_hashed(Key key) {
    const std::size_t slot = slot_of(key);
    if (table_[slot] == key) return false;
    table_[slot] = key;
    if (4 * ++hashed_ > 3 * table_.size()) double_table();
    return true;
  }
  void empty_table(std::size_t slots);
  void double_table();

  std::vector<std::uint64_t> bitmap_;
  Key bits_ = 0;
  std::vector<Key> table_;
  int shift_ = 0;
  std::size_t hashed_ = 0;
};

}  // namespace netfit::graph
