#pragma once

#include "graph/adjacency.hpp"
#include "graph/paths/distances.hpp"

namespace netfit::graph {

/// For a connected network, of which `visit` is a search from a central node.
Distances search_batches(const Adjacency& network, const Visit& visit, int threads);

}  // namespace netfit::graph
