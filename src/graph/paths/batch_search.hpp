#pragma once

#include "graph/adjacency.hpp"
#include "graph/paths/distances.hpp"

namespace netfit::graph {

/// For a connected network, of which `visit` is a search from a central node. The lists
/// must be those of list_by_degree(), and are used up.
/// A benchmark may leave out all batches but the hubs' and one in `stride`; the sum is then wrong.
Distances search_batches(Adjacency& network, const Visit& visit, int threads, Node stride = 1);

}  // namespace netfit::graph
