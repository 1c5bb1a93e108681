#include "store/journal/key_index.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

#include "core/error.hpp"

namespace netfit::store {

void KeyIndex::Unmap::operator()(std::uint64_t* slots) const { munmap(slots, bytes); }

KeyIndex::Slots KeyIndex::empty_slots(int region_bits) {
  const std::size_t bytes = regions * sizeof(std::uint64_t) << region_bits;
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  // On small pages, nearly every search would also miss the address cache.
  madvise(memory, bytes, MADV_HUGEPAGE);
  return {static_cast<std::uint64_t*>(memory), Unmap{bytes}};
}

KeyIndex::KeyIndex() : slots_(empty_slots(region_bits_)) {}

void KeyIndex::place(std::uint64_t* region, std::uint64_t entry) const {
  std::uint64_t slot = home_of(entry);
  while (region[slot] != 0) slot = after(slot);
  region[slot] = entry;
}

void KeyIndex::insert(std::uint64_t hash, std::uint64_t offset) {
  if (offset >= offset_limit) throw Failure("the journal has reached 1 TiB; split the study");
  std::uint64_t& filled = filled_[hash % regions];
  if (filled >= region_size() / 4 * 3) grow(region_bits_ + 1);
  place(region_of(hash), (hash & ~(offset_limit - 1)) | offset);
  ++filled;
  ++size_;
}

void KeyIndex::reserve(std::uint64_t keys) {
  constexpr int most_bits = 16;
  const auto bits = std::min(static_cast<int>(std::bit_width(keys / regions * 3 / 2)), most_bits);
  if (bits > region_bits_) grow(bits);
}

void KeyIndex::grow(int region_bits) {
  const Slots old = std::exchange(slots_, empty_slots(region_bits));
  const int old_bits = std::exchange(region_bits_, region_bits);
  for (std::uint64_t slot = 0; slot < regions << old_bits; ++slot) {
    if (const std::uint64_t entry = old.get()[slot]) place(region_of(slot >> old_bits), entry);
  }
}

}  // namespace netfit::store
