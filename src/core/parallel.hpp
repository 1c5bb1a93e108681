#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <vector>

namespace netfit {

/// Calls work(0) .. work(count - 1) on up to `threads` threads, this one among them, handing out
/// the indices in order. An exception stops the hand-out and is thrown here.
void parallel_for(std::size_t count, int threads, const auto& work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<std::size_t>(count, threads)) {
    others.push_back(std::async(std::launch::async, drain));
  }
  drain();
  for (auto& other : others) other.get();
}

}  // namespace netfit
