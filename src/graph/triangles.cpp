// Each edge is listed only at its end of lower degree, so a hub's list is short and no list is
// longer than the square root of twice the edges. Even so, most of the work lies among the hubs,
// and their links to one another are kept as rows of bits.

#include "graph/triangles.hpp"

#include <algorithm>
#include <numeric>

#include "core/numbers.hpp"
#include "graph/adjacency.hpp"
#include "graph/paths/kernels.hpp"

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
    link_hubs(degrees);
    for (Node lowest = 0; lowest < network.nodes; ++lowest) {
      if (upwards_.degree(lowest) < 2) continue;
      if (hubs_ > 0) count_with_two_hubs(lowest);
      if (lowest > hubs_) count_others(lowest);
    }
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

  static void set_bit(Row* rows, Node bit) { rows[bit / block_size].set(bit % block_size); }
  static Node rows_for(Node bits) { return (bits + block_size - 1) / block_size; }
  Row* links_of(Node hub) { return hub_links_.data() + std::size_t{hub} * rows_for(hubs_); }

  /// A hub's row of bits is never much longer than its list.
  void link_hubs(std::span<const Node> degrees) {
    constexpr Node least_degree = 16;
    constexpr Node bits_for_a_link = 128;
    hubs_ = 0;
    for (Node node = 0; node < degrees.size(); ++node) {
      hubs_ += degrees[node] >= least_degree + ranks_[node] / bits_for_a_link ? 1 : 0;
    }
    hub_links_.assign((std::size_t{hubs_} + 1) * rows_for(hubs_), Row{});
    for (Node hub = 0; hub < hubs_; ++hub) {
      for (const Node other : upwards_[hub]) {
        set_bit(links_of(hub), other);
        set_bit(links_of(other), hub);
      }
    }
  }

  void count_with_two_hubs(Node lowest) {
    Row* const marks = links_of(hubs_);
    const Node rows = rows_for(std::min(lowest, hubs_));
    for (const Node hub : upwards_[lowest]) {
      if (hub < hubs_) set_bit(marks, hub);
    }
    const auto count_common = kernels().count_common;
    std::uint64_t corners = 0;
    for (const Node hub : upwards_[lowest]) {
      if (hub >= hubs_) continue;
      const Node found = count_common(marks, links_of(hub), rows);
      triangles_[hub] += found;
      corners += found;
    }
    triangles_[lowest] += corners / 2;
    std::fill_n(marks, rows, Row{});
  }

  void count_others(Node lowest) {
    const std::span<const Node> above = upwards_[lowest];
    for (const Node middle : above) marked_[middle] = 1;
    for (const Node middle : above) {
      if (middle < hubs_) continue;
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
  Node hubs_ = 0;
  std::vector<Row> hub_links_;  ///< and a spare run of rows, for marks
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
