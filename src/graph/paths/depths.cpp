#include "graph/paths/depths.hpp"

namespace netfit::graph {
namespace {

/// Takes each node, by falling degree, that is linked to all those taken before.
std::vector<Node> find_clique(const Adjacency& network, std::vector<Node>& links) {
  // Further members would be near few nodes that the earlier ones are not.
  constexpr std::uint64_t most_ends_for_a_node = 16;
  links.assign(network.nodes(), 0);
  std::vector<Node> clique;
  std::uint64_t ends = 0;
  for (Node node = 0; node < network.nodes() && ends < most_ends_for_a_node * network.nodes();
       ++node) {
    if (links[node] < clique.size()) continue;
    clique.push_back(node);
    ends += network.degree(node);
    for (const Node neighbour : network[node]) ++links[neighbour];
  }
  return clique;
}

}  // namespace

void find_half_depths(const Adjacency& network, const Visit& visit, std::vector<Node>& depths) {
  const std::vector<Node> clique = find_clique(network, depths);
  for (Node node = 0; node < network.nodes(); ++node) {
    const Node steps = visit.depth[node];
    depths[node] = 2 * steps - (steps == 2 && depths[node] > 0 ? 1 : 0);
  }
  for (const Node member : std::span(clique).subspan(1)) depths[member] = 1;
  for (const Node node : visit.order) {
    if (visit.depth[node] <= 2) continue;
    Node least = depths[node];
    for (const Node neighbour : network[node]) least = std::min(least, depths[neighbour] + 2);
    depths[node] = least;
  }
}

}  // namespace netfit::graph
