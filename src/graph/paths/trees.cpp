#include "graph/paths/trees.hpp"

#include <algorithm>

namespace netfit::graph {

void Trees::peel(const Adjacency& network) {
  const Node nodes = network.nodes();
  core_degrees.resize(nodes);
  for (Node node = 0; node < nodes; ++node) core_degrees[node] = network.degree(node);
  weights.assign(nodes, 1);
  heights.assign(nodes, 0);
  core_nodes = nodes;
  own = {};
  for (Node start = 0; start < nodes; ++start) {
    for (Node leaf = start; core_degrees[leaf] == 1; --core_nodes) {
      const Node parent =
          *std::ranges::find_if(network[leaf], [&](Node node) { return core_degrees[node] > 0; });
      // Every path between the two sides of this edge crosses it.
      own.sum += 2 * DistanceSum{weights[leaf]} * (nodes - weights[leaf]);
      own.longest = std::max(own.longest, heights[parent] + heights[leaf] + 1);
      weights[parent] += weights[leaf];
      heights[parent] = std::max(heights[parent], heights[leaf] + 1);
      core_degrees[leaf] = 0;
      --core_degrees[parent];
      leaf = parent;
    }
  }
}

}  // namespace netfit::graph
