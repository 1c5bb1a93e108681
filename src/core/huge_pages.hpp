#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace netfit {

/// Reserves room for a large array that will be read at random. With ordinary pages, most such
/// reads would also miss the cache of addresses. The advice is only a hint, so it cannot fail.
template <class Item>
void reserve_in_huge_pages(std::vector<Item>& items, std::size_t count) {
  if (count <= items.capacity()) return;
  items.reserve(count);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = 2 << 20;
  void* start = items.data();
  std::size_t bytes = count * sizeof(Item);
  if (std::align(huge_page, huge_page, start, bytes) != nullptr) {
    madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace netfit
