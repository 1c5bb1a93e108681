#pragma once

#include <cstdint>
#include <span>

#include "graph/adjacency.hpp"
#include "graph/paths/distances.hpp"

namespace netfit::graph {

/// The sources of one search.
inline constexpr Node sample_batch_size = 128;

/// What a search from some members of a sample finds.
struct SampleSums {
  DistanceSum to_all = 0;             ///< of their distances to every node
  DistanceSum squares_to_sample = 0;  ///< of their squared distances to the whole sample
};

/// Searches a connected network from `sources`, and adds each one's distances to the `sample` to
/// its place in `to_sample`. `visit` is a search from a central node.
SampleSums search_sample(const Adjacency& network, const Visit& visit, std::span<const Node> sample,
                         std::span<const Node> sources, std::span<std::uint64_t> to_sample);

}  // namespace netfit::graph
