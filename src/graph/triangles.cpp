// Each edge is listed only at its end of lower degree, so a hub's list is short and no list is
// longer than the square root of twice the edges. Even so, most of the work lies among the hubs,
// and their links to one another are kept as rows of bits.

#include "graph/triangles.hpp"

#include <algorithm>
#include <memory>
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
    choose_hubs(degrees);
    list_upwards(network);
    triangles_.assign(network.nodes, 0);
    marked_.assign(network.nodes, 0);
    link_hubs();
    for (Node lowest = 0; lowest < network.nodes; ++lowest) {
      if (hubs_above(lowest).size() > few_hubs) {
        count_by_rows(lowest);
      } else {
        count_by_pairs(lowest);
      }
      if (!others_above(lowest).empty() && above(lowest).size() > 1) count_others(lowest);
    }
  }

  std::uint64_t triangles_at(Node node) const { return triangles_[ranks_[node]]; }

 private:
  static constexpr std::size_t few_hubs = 6;

  std::span<const Node> hubs_above(Node node) const { return upwards_[2 * node]; }
  std::span<const Node> others_above(Node node) const { return upwards_[2 * node + 1]; }
  std::span<const Node> above(Node node) const {
    return {hubs_above(node).begin(), hubs_above(node).size() + others_above(node).size()};
  }

  /// A hub's row of bits is never much longer than its list.
  void choose_hubs(std::span<const Node> degrees) {
    constexpr Node least_degree = 16;
    constexpr Node bits_for_a_link = 128;
    hubs_ = 0;
    for (Node node = 0; node < degrees.size(); ++node) {
      hubs_ += degrees[node] >= least_degree + ranks_[node] / bits_for_a_link ? 1 : 0;
    }
  }

  void list_upwards(NetworkView network) {
    upwards_.starts.assign(2 * std::size_t{network.nodes} + 1, 0);
    make_room(upwards_.entries, network.edges.size());
    const auto for_each_edge = [&, hubs = hubs_](const auto& take) {
      for (const Edge edge : network.edges) {
        // Which end is the higher is a toss-up, so nothing branches on it.
        const Node from = ranks_[edge.from], to = ranks_[edge.to];
        const Node higher = std::min(from, to);
        take(upwards_.starts[2 * (from ^ to ^ higher) + (higher >= hubs ? 1 : 0)], higher);
      }
    };
    for_each_edge([](std::uint32_t& size, Node) { ++size; });
    std::partial_sum(upwards_.starts.begin(), upwards_.starts.end(), upwards_.starts.begin());
    for_each_edge([&](std::uint32_t& start, Node higher) { upwards_.entries[--start] = higher; });
  }

  static void set_bit(Row* rows, Node bit) { rows[bit / block_size].set(bit % block_size); }
  static Node rows_for(Node bits) { return (bits + block_size - 1) / block_size; }
  Row* links_of(Node hub) { return hub_links_.data() + std::size_t{hub} * rows_for(hubs_); }

  void link_hubs() {
    hub_links_.assign((std::size_t{hubs_} + 1) * rows_for(hubs_), Row{});
    for (Node hub = 0; hub < hubs_; ++hub) {
      for (const Node other : hubs_above(hub)) {
        set_bit(links_of(hub), other);
        set_bit(links_of(other), hub);
      }
    }
  }

  /// The triangles whose two other corners are hubs.
  void count_by_pairs(Node lowest) {
    const std::span<const Node> hubs = hubs_above(lowest);
    for (std::size_t index = 1; index < hubs.size(); ++index) {
      const Row* const links = links_of(hubs[index]);
      std::uint64_t found = 0;
      for (const Node other : hubs.first(index)) {
        const std::uint64_t linked = links[other / block_size].has(other % block_size) ? 1 : 0;
        triangles_[other] += linked;
        found += linked;
      }
      triangles_[hubs[index]] += found;
      triangles_[lowest] += found;
    }
  }

  /// The same. A hub's own row holds its marks already.
  void count_by_rows(Node lowest) {
    Row* const marks = links_of(hubs_);
    const Node rows = rows_for(std::min(lowest, hubs_));
    if (lowest < hubs_) {
      std::copy_n(links_of(lowest), rows, marks);
      marks[rows - 1].clear_from(lowest - (rows - 1) * block_size);
    } else {
      std::fill_n(marks, rows, Row{});
      for (const Node hub : hubs_above(lowest)) set_bit(marks, hub);
    }
    const auto count_common = kernels().count_common;
    std::uint64_t corners = 0;
    for (const Node hub : hubs_above(lowest)) {
      const Node found = count_common(marks, links_of(hub), rows);
      triangles_[hub] += found;
      corners += found;
    }
    triangles_[lowest] += corners / 2;
  }

  void count_others(Node lowest) {
    for (const Node middle : above(lowest)) marked_[middle] = 1;
    for (const Node middle : others_above(lowest)) {
      std::uint64_t found = 0;
      for (const Node highest : above(middle)) {
        found += marked_[highest];
        triangles_[highest] += marked_[highest];
      }
      triangles_[middle] += found;
      triangles_[lowest] += found;
    }
    for (const Node middle : above(lowest)) marked_[middle] = 0;
  }

  std::vector<Node> ranks_;
  Adjacency upwards_;  ///< two lists for each node: the hubs above it, and the others
  Node hubs_ = 0;
  std::vector<Row> hub_links_;  ///< and a spare run of rows, for marks
  std::vector<std::uint32_t> marked_;
  std::vector<std::uint64_t> triangles_;
};

}  // namespace

Clustering measure_clustering(NetworkView network, std::span<const Node> degrees) {
  // A pointer, or a shared library would look the object up anew at every use.
  thread_local const auto counter = std::make_unique<TriangleCounter>();
  counter->count(network, degrees);
  double local_sum = 0;
  double all_closed = 0;
  double all_pairs = 0;
  for (Node node = 0; node < network.nodes; ++node) {
    if (degrees[node] < 2) continue;
    const double pairs = degrees[node] * (degrees[node] - 1.0) / 2;
    const auto closed = static_cast<double>(counter->triangles_at(node));
    local_sum += closed / pairs;
    all_closed += closed;
    all_pairs += pairs;
  }
  return {.mean_local = network.nodes > 0 ? local_sum / network.nodes : not_a_number,
          .transitivity = all_pairs > 0 ? all_closed / all_pairs : not_a_number};
}

}  // namespace netfit::graph
