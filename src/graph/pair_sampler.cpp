#include "graph/pair_sampler.hpp"

namespace netfit::graph {
namespace {

/// Above this density a listed pair is accepted more often than two nodes drawn by degree.
constexpr double density_to_list = 0.62;
/// Well below the other, so that the list is seldom rebuilt.
constexpr double density_to_drop_list = 0.5;

std::uint64_t edges_at(const GrowingGraph& graph, double density) {
  return static_cast<std::int64_t>(density * static_cast<double>(graph.possible_edges()));
}

}  // namespace

void PairSampler::reset() {
  unlinked_.clear();
  listed_nodes_ = 0;
  outdated_.reset(0, 0);
}

void PairSampler::add_edges(GrowingGraph& graph, std::uint64_t count, Random& random) {
  const std::uint64_t edges = graph.edges().size();
  if (listed_nodes_ > 0 && edges <= edges_at(graph, density_to_drop_list)) reset();
  if (count >= graph.possible_edges() - edges) {
    complete(graph);
    return;
  }
  if (const std::uint64_t most = edges_at(graph, density_to_list);
      listed_nodes_ == 0 && edges <= most) {
    graph.link_by_degree(edges + count, most, random);
    count -= graph.edges().size() - edges;
  }
  if (count > 0) list_unlinked(graph);
  for (; count > 0; --count) add_listed_edge(graph, random);
}

void PairSampler::rewire(GrowingGraph& graph, std::uint64_t moves, Random& random) {
  for (; moves > 0; --moves) {
    const std::uint64_t end = random.below(graph.ends());
    const Node from = graph.node_at(end);
    const Node anchor = graph.node_at(end ^ 1);
    const Node to = graph.draw_by_degree(random);
    if (graph.degrees()[from] == 1 || graph.same_or_linked(anchor, to)) continue;
    graph.move_end(end, to);
    if (listed(anchor, to)) outdated_.insert(anchor, to);
    if (listed(anchor, from) && !outdated_.erase(anchor, from)) unlinked_.push_back({anchor, from});
  }
}

void PairSampler::list_unlinked(GrowingGraph& graph) {
  const PairSet& pairs = graph.linked_pairs();
  for (; listed_nodes_ < graph.nodes(); ++listed_nodes_) {
    for (Node old = 0; old < listed_nodes_; ++old) {
      if (!pairs.contains(listed_nodes_, old)) unlinked_.push_back({listed_nodes_, old});
    }
  }
}

/// Every order of drawing ends in the same network, so nothing is drawn.
void PairSampler::complete(GrowingGraph& graph) {
  list_unlinked(graph);
  for (const Edge pair : unlinked_) graph.try_link(pair.from, pair.to);
  unlinked_.clear();
  outdated_.reset(0, 0);
}

void PairSampler::add_listed_edge(GrowingGraph& graph, Random& random) {
  const auto degrees = graph.degrees();
  const std::uint64_t largest_degree = graph.nodes() - 1;
  for (;;) {
    Edge& entry = unlinked_[random.below(unlinked_.size())];
    const Edge pair = entry;
    const std::uint64_t product = std::uint64_t{degrees[pair.from]} * degrees[pair.to];
    if (random.below(largest_degree * largest_degree) >= product) continue;
    entry = unlinked_.back();
    unlinked_.pop_back();
    if (graph.try_link(pair.from, pair.to)) return;
    outdated_.erase(pair.from, pair.to);
  }
}

}  // namespace netfit::graph
