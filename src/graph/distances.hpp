#pragma once

#include <cstdint>

#include "graph/edge.hpp"

namespace netfit::graph {

/// Over the ordered pairs of distinct nodes that a path joins.
struct Distances {
  std::uint64_t sum = 0;
  std::uint64_t pairs = 0;
  std::uint32_t longest = 0;
};

Distances measure_distances(NetworkView network, int threads);

}  // namespace netfit::graph
