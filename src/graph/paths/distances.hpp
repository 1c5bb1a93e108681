#pragma once

#include <algorithm>
#include <cstdint>

#include "graph/edge.hpp"

namespace netfit::graph {

__extension__ using DistanceSum = unsigned __int128;

/// Over the ordered pairs of distinct nodes that a path joins.
struct Distances {
  DistanceSum sum = 0;
  std::uint64_t pairs = 0;
  Node longest = 0;

  void add(const Distances& other) {
    sum += other.sum;
    pairs += other.pairs;
    longest = std::max(longest, other.longest);
  }
};

/// Every method is exact. Only tests need to name one.
enum class Method { quickest, batches, chains };

Distances measure_distances(NetworkView network, int threads, Method method = Method::quickest);

}  // namespace netfit::graph
