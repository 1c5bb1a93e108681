#include "graph/adjacency.hpp"

#include <algorithm>
#include <numeric>

namespace netfit::graph {

void count_degrees(NetworkView network, std::vector<Node>& degrees) {
  degrees.assign(network.nodes, 0);
  for (const Edge& edge : network.edges) {
    ++degrees[edge.from];
    ++degrees[edge.to];
  }
}

void rank_by_degree(std::span<const Node> degrees, std::vector<Node>& ranks) {
  ranks.resize(degrees.size());
  if (degrees.empty()) return;
  thread_local std::vector<Node> next_rank;
  next_rank.assign(std::size_t{std::ranges::max(degrees)} + 1, 0);
  for (const Node degree : degrees) ++next_rank[degree];
  std::exclusive_scan(next_rank.rbegin(), next_rank.rend(), next_rank.rbegin(), Node{0});
  for (std::size_t node = 0; node < degrees.size(); ++node) {
    ranks[node] = next_rank[degrees[node]]++;
  }
}

}  // namespace netfit::graph
