#include "graph/adjacency.hpp"

#include <algorithm>
#include <numeric>

namespace netfit::graph {

void Visit::forget(const Adjacency& lists) {
  make_room(queue_, std::size_t{lists.nodes()} + 1);
  depth.assign(lists.nodes(), unseen);
  unseen_ends_ = lists.ends();
}

void Visit::spread(const Adjacency& lists, Node root) {
  Node* end = queue_.data();
  depth[root] = 0;
  *end++ = root;
  for (Node* first = queue_.data(); first != end;) {
    const std::span<const Node> front(first, end);
    first = end;
    std::uint64_t ends = 0;
    for (const Node node : front) ends += lists.degree(node);
    unseen_ends_ -= ends;
    end = ends > unseen_ends_ + lists.nodes() ? pull(lists, depth[front[0]], end)
                                              : push(lists, front, end);
  }
  order = {queue_.data(), end};
}

Node* Visit::push(const Adjacency& lists, std::span<const Node> front, Node* end) {
  constexpr std::size_t short_list = 8;
  constexpr std::size_t nodes_ahead = 8;
  const Node further = depth[front[0]] + 1;
  for (std::size_t index = 0; index < front.size(); ++index) {
    __builtin_prefetch(lists[front[std::min(index + nodes_ahead, front.size() - 1)]].data());
    const std::span<const Node> list = lists[front[index]];
    for (const Node neighbour : list) {
      // A long list is mostly seen already. In a short one a branch would be a toss-up.
      if (list.size() > short_list && depth[neighbour] != unseen) continue;
      *end = neighbour;
      end += depth[neighbour] == unseen ? 1 : 0;
      depth[neighbour] = std::min(depth[neighbour], further);
    }
  }
  return end;
}

/// Where the front holds most edges, it is quicker for the unseen nodes to look for it.
Node* Visit::pull(const Adjacency& lists, Node level, Node* end) {
  const auto in_front = [&](Node node) { return depth[node] == level; };
  for (Node node = 0; node < lists.nodes(); ++node) {
    if (depth[node] != unseen || std::ranges::none_of(lists[node], in_front)) continue;
    depth[node] = level + 1;
    *end++ = node;
  }
  return end;
}

void count_degrees(NetworkView network, std::vector<Node>& degrees) {
  degrees.assign(network.nodes, 0);
#pragma GCC unroll 4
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

void list_by_degree(NetworkView network, Adjacency& lists) {
  /// Side by side, since an edge needs both for each of its ends.
  struct Cursor {
    Node rank;
    std::uint32_t next;
  };
  thread_local std::vector<Node> degrees, ranks;
  thread_local std::vector<Cursor> storage;
  count_degrees(network, degrees);
  rank_by_degree(degrees, ranks);
  lists.starts.assign(std::size_t{network.nodes} + 1, 0);
  for (Node node = 0; node < network.nodes; ++node) lists.starts[ranks[node] + 1] = degrees[node];
  std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
  make_room(storage, network.nodes);
  make_room(lists.entries, std::size_t{lists.ends()} + lookahead);
  Cursor* const cursors = storage.data();
  Node* const entries = lists.entries.data();
  for (Node node = 0; node < network.nodes; ++node) {
    cursors[node] = {ranks[node], lists.starts[ranks[node]]};
  }
  // Fetches a list's next cache line just before it is needed, and no sooner, to spare the cache.
  constexpr std::uint32_t ahead = 4;
  for (const auto [from, to] : network.edges) {
    const Cursor first = cursors[from], second = cursors[to];
    cursors[from].next = first.next + 1;
    cursors[to].next = second.next + 1;
    entries[first.next] = second.rank;
    entries[second.next] = first.rank;
    __builtin_prefetch(entries + first.next + ahead);
    __builtin_prefetch(entries + second.next + ahead);
  }
  std::fill_n(entries + lists.ends(), lookahead, 0);
}

}  // namespace netfit::graph
