#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "graph/paths/distances.hpp"

namespace netfit::graph {

/// Adds up `work(item)` for the items 0 .. items-1, which are begun in that order. The caller's
/// thread is one of the `threads`.
Distances share_work(Node items, int threads, const auto& work) {
  std::atomic<Node> next = 0;
  const auto take_items = [&] {
    Distances found;
    try {
      for (Node item = next++; item < items; item = next++) found.add(work(item));
    } catch (...) {
      next = items;
      throw;
    }
    return found;
  };
  std::vector<std::future<Distances>> others;
  for (std::int64_t thread = 1; thread < std::min<std::int64_t>(threads, items); ++thread) {
    others.push_back(std::async(std::launch::async, take_items));
  }
  Distances total = take_items();
  for (auto& other : others) total.add(other.get());
  return total;
}

}  // namespace netfit::graph
