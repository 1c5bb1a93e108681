#pragma once

#include <vector>

#include "graph/adjacency.hpp"

namespace netfit::graph {

/// Bounds on distances, in half steps: no two nodes are further apart than their depths together,
/// rounded up to whole steps. Neighbours differ in depth by one step at most.
///
/// A depth is the distance from node 0, or half a step more than that from a clique of hubs around
/// it if that is less. `visit` is a search of the whole network from that node.
void find_half_depths(const Adjacency& network, const Visit& visit, std::vector<Node>& depths);

}  // namespace netfit::graph
