#include "graph/distances.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "graph/adjacency.hpp"

namespace netfit::graph {

Distances measure_distances(NetworkView network, int /*threads*/) {
  using Bits = std::array<std::uint64_t, 4>;
  constexpr Node batch = 256;
  thread_local Adjacency lists;
  thread_local std::vector<Bits> before, after;
  thread_local std::vector<Node> counts, open;
  lists.starts.assign(std::size_t{network.nodes} + 1, 0);
  for (const Edge& edge : network.edges) ++lists.starts[edge.from], ++lists.starts[edge.to];
  std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
  lists.entries.resize(2 * network.edges.size());
  for (const Edge& edge : network.edges) {
    lists.entries[--lists.starts[edge.from]] = edge.to;
    lists.entries[--lists.starts[edge.to]] = edge.from;
  }
  Distances result;
  for (Node first = 0; first < network.nodes; first += batch) {
    const Node sources = std::min(batch, network.nodes - first);
    before.assign(network.nodes, {});
    counts.assign(network.nodes, 0);
    for (Node source = 0; source < sources; ++source) {
      before[first + source][source / 64] = std::uint64_t{1} << source % 64;
      counts[first + source] = 1;
    }
    after = before;
    for (Node level = 1;; ++level) {
      std::uint64_t reached = 0;
      for (Node node = 0; node < network.nodes; ++node) {
        Bits bits = before[node];
        if (counts[node] < sources) {
          for (const Node other : lists[node]) {
            for (int word = 0; word < 4; ++word) bits[word] |= before[other][word];
          }
          if (bits != before[node]) {
            Node count = 0;
            for (const std::uint64_t word : bits) count += std::popcount(word);
            reached += count - counts[node];
            counts[node] = count;
          }
        }
        after[node] = bits;
      }
      if (reached == 0) break;
      result.sum += reached * level;
      result.pairs += reached;
      result.longest = std::max(result.longest, level);
      before.swap(after);
    }
  }
  return result;
}

}  // namespace netfit::graph
