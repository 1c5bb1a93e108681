// Each edge is listed only at its end of lower degree, so a hub's list is short and no list is
// longer than the square root of twice the edges.

#include "graph/triangles.hpp"

#include <algorithm>
#include <numeric>

#include "core/numbers.hpp"
#include "graph/adjacency.hpp"

namespace netfit::graph {
namespace {

/// Nodes are named by their rank throughout.
class TriangleCounter {
 public:
  void count(NetworkView network, std::span<const Node> degrees) {
    rank_by_degree(degrees, ranks_);
    list_upwards(network);
    triangles_.assign(network.nodes, 0);
    marked_.assign(network.nodes, 0);
    for (Node lowest = 0; lowest < network.nodes; ++lowest) count_above(lowest);
  }

  std::uint64_t triangles_at(Node node) const { return triangles_[ranks_[node]]; }

 private:
  void list_upwards(NetworkView network) {
    upwards_.starts.assign(std::size_t{network.nodes} + 1, 0);
    for (const Edge& edge : network.edges) {
      ++upwards_.starts[std::max(ranks_[edge.from], ranks_[edge.to])];
    }
    std::partial_sum(upwards_.starts.begin(), upwards_.starts.end(), upwards_.starts.begin());
    upwards_.entries.resize(network.edges.size());
    for (const Edge& edge : network.edges) {
      const auto [higher, lower] = std::minmax(ranks_[edge.from], ranks_[edge.to]);
      upwards_.entries[--upwards_.starts[lower]] = higher;
    }
  }

  void count_above(Node lowest) {
    const std::span<const Node> above = upwards_[lowest];
    for (const Node middle : above) marked_[middle] = 1;
    for (const Node middle : above) {
      std::uint64_t found = 0;
      for (const Node highest : upwards_[middle]) {
        found += marked_[highest];
        triangles_[highest] += marked_[highest];
      }
      triangles_[middle] += found;
      triangles_[lowest] += found;
    }
    for (const Node middle : above) marked_[middle] = 0;
  }

  std::vector<Node> ranks_;
  Adjacency upwards_;
  std::vector<std::uint32_t> marked_;
  std::vector<std::uint64_t> triangles_;
};

}  // namespace

Clustering measure_clustering(NetworkView network, std::span<const Node> degrees) {
  thread_local TriangleCounter counter;
  counter.count(network, degrees);
  double local_sum = 0;
  double all_closed = 0;
  double all_pairs = 0;
  for (Node node = 0; node < network.nodes; ++node) {
    if (degrees[node] < 2) continue;
    const double pairs = degrees[node] * (degrees[node] - 1.0) / 2;
    const auto closed = static_cast<double>(counter.triangles_at(node));
    local_sum += closed / pairs;
    all_closed += closed;
    all_pairs += pairs;
  }
  return {.mean_local = network.nodes > 0 ? local_sum / network.nodes : not_a_number,
          .transitivity = all_pairs > 0 ? all_closed / all_pairs : not_a_number};
}

}  // namespace netfit::graph
