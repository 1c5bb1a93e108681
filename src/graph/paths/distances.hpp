#pragma once

#include <algorithm>
#include <cstdint>

#include "graph/edge.hpp"
#include "graph/sampling.hpp"

namespace netfit::graph {

__extension__ using DistanceSum = unsigned __int128;

/// Over the ordered pairs of distinct nodes that a path joins.
struct Distances {
  DistanceSum sum = 0;
  std::uint64_t pairs = 0;
  Node longest = 0;
  /// Components that were sampled count in `pairs` and here, but not in `sum` or `longest`.
  bool estimated = false;
  double estimated_sum = 0;
  double variance = 0;  ///< of `estimated_sum`

  void add(const Distances& other) {
    sum += other.sum;
    pairs += other.pairs;
    longest = std::max(longest, other.longest);
    estimated |= other.estimated;
    estimated_sum += other.estimated_sum;
    variance += other.variance;
  }
};

/// Every method is exact. Only tests need to name one.
enum class Method { quickest, batches, chains };

Distances measure_distances(NetworkView network, int threads, Method method = Method::quickest);

/// Samples each component, except where its exact sum is about as cheap.
Distances estimate_distances(NetworkView network, Sampling sampling, int threads);

}  // namespace netfit::graph
