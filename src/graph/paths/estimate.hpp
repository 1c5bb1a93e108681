#pragma once

#include <optional>

#include "graph/adjacency.hpp"
#include "graph/paths/distances.hpp"
#include "graph/sampling.hpp"

namespace netfit::graph {

/// For a connected network with more nodes than sources, of which `visit` is a search from a
/// central node. It advances the stream of `sampling`.
Distances estimate_from_sample(const Adjacency& network, const Visit& visit, Sampling& sampling,
                               int threads);

/// From few sources, and without a variance. Nothing if the network is not connected, or of a size
/// that other searches suit better.
std::optional<Distances> estimate_roughly(NetworkView network, Random random);

}  // namespace netfit::graph
