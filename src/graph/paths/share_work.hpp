#pragma once

#include <mutex>

#include "core/parallel.hpp"
#include "graph/paths/distances.hpp"

namespace netfit::graph {

/// Adds up `work(item)` for the items 0 .. items-1, which are begun in that order.
Distances share_work(Node items, int threads, const auto& work) {
  Distances total;
  std::mutex mutex;
  parallel_for(items, std::max(threads, 1), [&](std::size_t item) {
    const Distances found = work(static_cast<Node>(item));
    const std::scoped_lock lock(mutex);
    total.add(found);
  });
  return total;
}

}  // namespace netfit::graph
