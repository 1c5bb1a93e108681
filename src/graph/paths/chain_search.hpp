#pragma once

#include "graph/adjacency.hpp"
#include "graph/paths/distances.hpp"
#include "graph/paths/trees.hpp"

namespace netfit::graph {

/// For a connected network and its peeled `trees`.
Distances search_chains(const Adjacency& network, const Trees& trees, int threads);

}  // namespace netfit::graph
