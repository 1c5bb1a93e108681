#pragma once

#include "graph/adjacency.hpp"
#include "graph/paths/distances.hpp"

namespace netfit::graph {

/// For a connected network, of which `visit` is a search from a central node. The lists
/// must be those of list_by_degree(), and are used up.
Distances search_batches(Adjacency& network, const Visit& visit, int threads);

}  // namespace netfit::graph
