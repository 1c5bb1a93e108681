#pragma once

#include <array>
#include <cstdint>
#include <memory>

namespace netfit::store {

/// From the hash of a key to the journal offsets that may hold it, in 8 bytes a slot; the keys
/// themselves stay on disk.
///
/// Eight bits of the hash choose a region of the table, and a slot keeps 24 more beside the offset.
/// So the table can grow without reading a key, and among ten million keys only one search in 400
/// meets a wrong candidate.
class KeyIndex {
 public:
  static constexpr int offset_bits = 40;
  static constexpr std::uint64_t offset_limit = std::uint64_t{1} << offset_bits;

  KeyIndex();

  std::uint64_t size() const { return size_; }
  /// `offset` is above 0. Throws Failure unless it is below offset_limit.
  void insert(std::uint64_t hash, std::uint64_t offset);
  /// Spares the pauses of growing, up to a size that any machine can afford.
  void reserve(std::uint64_t keys);
  void prefetch(std::uint64_t hash) const { __builtin_prefetch(region_of(hash) + home_of(hash)); }

  /// Offers each candidate offset to `matches` until that returns true.
  template <class Matches>
  bool any(std::uint64_t hash, Matches matches) const {
    const std::uint64_t* region = region_of(hash);
    for (auto slot = home_of(hash); region[slot] != 0; slot = after(slot)) {
      const bool same_tag = (region[slot] ^ hash) < offset_limit;
      if (same_tag && matches(region[slot] % offset_limit)) return true;
    }
    return false;
  }

 private:
  static constexpr std::size_t regions = 256;

  struct Unmap {
    std::size_t bytes;
    void operator()(std::uint64_t* slots) const;
  };
  using Slots = std::unique_ptr<std::uint64_t, Unmap>;
  static Slots empty_slots(int region_bits);

  std::uint64_t* region_of(std::uint64_t hash) const {
    return slots_.get() + (hash % regions << region_bits_);
  }
  std::uint64_t home_of(std::uint64_t hash) const {
    return (hash & ~(offset_limit - 1)) >> (64 - region_bits_);
  }
  std::uint64_t after(std::uint64_t slot) const { return (slot + 1) & (region_size() - 1); }
  std::uint64_t region_size() const { return std::uint64_t{1} << region_bits_; }
  void place(std::uint64_t* region, std::uint64_t entry) const;
  void grow(int region_bits);

  int region_bits_ = 5;
  Slots slots_;
  std::array<std::uint64_t, regions> filled_{};
  std::uint64_t size_ = 0;
};

}  // namespace netfit::store
