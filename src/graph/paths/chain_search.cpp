// For long, thin networks, where a batch would need thousands of levels. Trees are summed in closed
// form. In the core, only junctions are sources of a plain search: a path from inside a chain of
// degree-2 nodes leaves by one of its two ends, so the distances from those give the whole chain's.

#include "graph/paths/chain_search.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "graph/paths/share_work.hpp"

namespace netfit::graph {
namespace {

/// The core alone, numbered afresh.
struct Core {
  Adjacency lists;
  std::vector<Node> weights;
  std::vector<Node> heights;

  Core(const Adjacency& network, const Trees& trees) {
    std::vector<Node> numbers(network.nodes());
    for (Node node = 0; node < network.nodes(); ++node) {
      if (trees.core_degrees[node] == 0) continue;
      numbers[node] = static_cast<Node>(weights.size());
      weights.push_back(trees.weights[node]);
      heights.push_back(trees.heights[node]);
    }
    for (Node node = 0; node < network.nodes(); ++node) {
      if (trees.core_degrees[node] == 0) continue;
      for (const Node other : network[node]) {
        if (trees.core_degrees[other] > 0) lists.entries.push_back(numbers[other]);
      }
      lists.starts.push_back(static_cast<std::uint32_t>(lists.entries.size()));
    }
  }

  /// A ring has no other junction than its node 0.
  bool is_junction(Node node) const { return node == 0 || lists.degree(node) > 2; }
};

/// Targets that a stretch reaches alike. A target's lag is its distance from the stretch's end,
/// less that from the start, plus the stretch's length.
struct Lag {
  std::uint64_t weight = 0;
  Node furthest = 0;            ///< from the start
  Node furthest_from_here = 0;  ///< the same, over this and all greater lags
};

class ChainSearch {
 public:
  /// From the junction, and from the chains for which it is the first end.
  Distances search(const Core& core, Node junction) {
    core_ = &core;
    found_ = {};
    visit_from(junction, from_junction_);
    add_source(junction, from_junction_.depth);
    for (const Node next : core.lists[junction]) {
      if (core.is_junction(next)) continue;
      follow_chain(junction, next);
      const Edge last{chain_.back(), chain_[chain_.size() - 2]};
      if (std::pair(junction, next) <= std::pair(last.from, last.to)) add_chain();
    }
    return found_;
  }

 private:
  using Depths = std::span<const Node>;

  void visit_from(Node source, Visit& visit) const {
    visit.forget(core_->lists.nodes());
    visit.spread(core_->lists, source);
  }

  void follow_chain(Node junction, Node next) {
    chain_.assign({junction, next});
    while (!core_->is_junction(chain_.back())) {
      const std::span<const Node> both = core_->lists[chain_.back()];
      chain_.push_back(both[0] ^ both[1] ^ chain_[chain_.size() - 2]);
    }
  }

  void add_source(Node source, Depths depths) {
    std::uint64_t sum = 0;
    Node furthest = 0;
    for (Node node = 0; node < depths.size(); ++node) {
      sum += std::uint64_t{core_->weights[node]} * depths[node];
      if (node != source) furthest = std::max(furthest, depths[node] + core_->heights[node]);
    }
    found_.add({DistanceSum{sum} * core_->weights[source], 0, furthest + core_->heights[source]});
  }

  /// Cuts the chain into stretches that are shortest paths; there are at most three.
  void add_chain() {
    Depths from_start = from_junction_.depth;
    for (std::size_t start = 0, cut = 0; start + 1 < chain_.size(); ++cut) {
      std::size_t end = start + 1;
      while (end + 1 < chain_.size() && from_start[chain_[end + 1]] == end + 1 - start) ++end;
      Visit& from_end = from_cuts_[cut % 2];
      visit_from(chain_[end], from_end);
      add_stretch(std::span(chain_).subspan(start, end - start + 1), from_start, from_end.depth);
      if (end + 1 < chain_.size()) add_source(chain_[end], from_end.depth);
      from_start = from_end.depth;
      start = end;
    }
  }

  /// From the inner nodes of a shortest path, to every node.
  void add_stretch(std::span<const Node> path, Depths from_start, Depths from_end) {
    const auto length = static_cast<Node>(path.size() - 1);
    if (length < 2) return;
    const std::span<const Node> inner = path.subspan(1, length - 1);
    lags_.assign(2 * std::size_t{length} + 1, {});
    is_inner_.resize(from_start.size());
    for (const Node node : inner) is_inner_[node] = 1;
    std::uint64_t sum_from_start = 0;
    for (Node node = 0; node < from_start.size(); ++node) {
      if (is_inner_[node] != 0) continue;
      Lag& lag = lags_[from_end[node] + length - from_start[node]];
      lag.weight += core_->weights[node];
      lag.furthest = std::max(lag.furthest, from_start[node] + core_->heights[node]);
      sum_from_start += std::uint64_t{core_->weights[node]} * from_start[node];
    }
    for (const Node node : inner) is_inner_[node] = 0;
    add_paths_out(inner, sum_from_start);
    add_paths_within(inner);
  }

  /// From `place` steps along, a target lies min(place, lag - place) further than from the start.
  void add_paths_out(std::span<const Node> inner, std::uint64_t sum_from_start) {
    Lag by_start;
    for (Lag& lag : std::views::reverse(lags_)) {
      by_start.weight += lag.weight;
      by_start.furthest = std::max(by_start.furthest, lag.furthest);
      lag.furthest_from_here = by_start.furthest;
    }
    Lag by_end;
    std::uint64_t lag_sum = 0;
    for (Node place = 1; place <= inner.size(); ++place) {
      for (const Node lag : {2 * place - 2, 2 * place - 1}) {
        by_start.weight -= lags_[lag].weight;
        by_end.weight += lags_[lag].weight;
        by_end.furthest = std::max(by_end.furthest, lags_[lag].furthest + lag);
        lag_sum += lags_[lag].weight * lag;
      }
      const Node source = inner[place - 1];
      const std::uint64_t sum =
          sum_from_start + by_start.weight * place + lag_sum - by_end.weight * place;
      const Node furthest =
          std::max(lags_[2 * place].furthest_from_here + place, by_end.furthest - place);
      found_.add({DistanceSum{sum} * core_->weights[source], 0, furthest + core_->heights[source]});
    }
  }

  void add_paths_within(std::span<const Node> inner) {
    std::uint64_t weight_behind = core_->weights[inner[0]];
    std::uint64_t sum = 0;
    Node furthest = core_->heights[inner[0]];
    for (const Node node : inner.subspan(1)) {
      sum += weight_behind;
      ++furthest;
      found_.add({2 * DistanceSum{sum} * core_->weights[node], 0, furthest + core_->heights[node]});
      weight_behind += core_->weights[node];
      furthest = std::max(furthest, core_->heights[node]);
    }
  }

  const Core* core_ = nullptr;
  Distances found_;
  Visit from_junction_;
  std::array<Visit, 2> from_cuts_;
  std::vector<Node> chain_;
  std::vector<Lag> lags_;
  std::vector<std::uint8_t> is_inner_;
};

}  // namespace

Distances search_chains(const Adjacency& network, const Trees& trees, int threads) {
  Distances found = trees.own;
  found.pairs = std::uint64_t{network.nodes()} * (network.nodes() - 1);
  const Core core(network, trees);
  found.add(share_work(core.lists.nodes(), threads, [&](Node node) {
    thread_local ChainSearch search;
    return core.is_junction(node) ? search.search(core, node) : Distances{};
  }));
  return found;
}

}  // namespace netfit::graph
