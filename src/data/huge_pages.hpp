#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace netfit::data {

/// A vector that will be read at random. On ordinary pages, a large one spends most of its time on
/// address translation, so the system is asked for huge ones; it may say no.
template <class Value>
std::vector<Value> on_huge_pages(std::size_t count, Value value = {}) {
  std::vector<Value> values;
  values.reserve(count);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  void* start = values.data();
  std::size_t bytes = count * sizeof(Value);
  if (std::align(huge_page, huge_page, start, bytes) != nullptr) {
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
  values.resize(count, value);
  return values;
}

}  // namespace netfit::data
