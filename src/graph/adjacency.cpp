#include "graph/adjacency.hpp"

#include <algorithm>
#include <numeric>

namespace netfit::graph {

void Visit::forget(Node nodes) {
  order.clear();
  depth.assign(nodes, unseen);
}

void Visit::spread(const Adjacency& lists, Node root) {
  depth[root] = 0;
  order.push_back(root);
  for (std::size_t next = order.size() - 1; next < order.size(); ++next) {
    const Node further = depth[order[next]] + 1;
    for (const Node neighbour : lists[order[next]]) {
      if (depth[neighbour] != unseen) continue;
      depth[neighbour] = further;
      order.push_back(neighbour);
    }
  }
}

void count_degrees(NetworkView network, std::vector<Node>& degrees) {
  degrees.assign(network.nodes, 0);
  for (const Edge& edge : network.edges) {
    ++degrees[edge.from];
    ++degrees[edge.to];
  }
}

void list_neighbours(NetworkView network, Adjacency& lists) {
  lists.starts.assign(std::size_t{network.nodes} + 1, 0);
  for (const Edge& edge : network.edges) {
    ++lists.starts[edge.from];
    ++lists.starts[edge.to];
  }
  std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
  lists.entries.resize(2 * network.edges.size());
  for (auto edge = network.edges.rbegin(); edge != network.edges.rend(); ++edge) {
    const auto [from, to] = *edge;
    lists.entries[--lists.starts[from]] = to;
    lists.entries[--lists.starts[to]] = from;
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
