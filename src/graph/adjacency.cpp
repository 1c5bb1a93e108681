#include "graph/adjacency.hpp"

#include <algorithm>
#include <numeric>

namespace netfit::graph {

void Visit::forget(Node nodes) {
  queue_.resize(std::size_t{nodes} + 1);
  depth.assign(nodes, unseen);
}

void Visit::spread(const Adjacency& lists, Node root) {
  constexpr std::size_t short_list = 8;
  Node* end = queue_.data();
  depth[root] = 0;
  *end++ = root;
  for (const Node* next = queue_.data(); next != end; ++next) {
    const Node further = depth[*next] + 1;
    const std::span<const Node> list = lists[*next];
    for (const Node neighbour : list) {
      // A long list is mostly seen already. In a short one a branch would be a toss-up.
      if (list.size() > short_list && depth[neighbour] != unseen) continue;
      *end = neighbour;
      end += depth[neighbour] == unseen ? 1 : 0;
      depth[neighbour] = std::min(depth[neighbour], further);
    }
  }
  order = {queue_.data(), end};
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
  constexpr std::size_t edges_ahead = 16;
  for (std::size_t index = network.edges.size(); index-- > 0;) {
    const Edge soon = network.edges[index - std::min(index, edges_ahead)];
    __builtin_prefetch(&lists.entries[lists.starts[soon.from] - 1]);
    __builtin_prefetch(&lists.entries[lists.starts[soon.to] - 1]);
    const auto [from, to] = network.edges[index];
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
