#pragma once

namespace netfit::graph {

/// Starts to bring this address into the cache.
inline void fetch_early(const void* address) {
  __builtin_prefetch(address);
  // GCC takes a function that only prefetches for one without effect, and drops its calls.
  asm volatile("");
}

}  // namespace netfit::graph
