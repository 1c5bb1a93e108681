#include "graph/growing_graph.hpp"

#include <algorithm>
#include <array>

#include "core/huge_pages.hpp"

namespace netfit::graph {

void GrowingGraph::reset(Node most_nodes, double expected_edges) {
  // Room that is never written costs no memory, while outgrowing it copies every edge.
  constexpr double spare_room = 1.25;
  nodes_ = 0;
  most_nodes_ = most_nodes;
  expected_edges_ = expected_edges;
  count_ = 0;
  if (const auto room = static_cast<std::size_t>(spare_room * expected_edges);
      room > edges_.capacity()) {
    edges_.clear();
    reserve_in_huge_pages(edges_, room);
  }
  degrees_.clear();
  counted_ = 0;
  indexed_ = never_indexed;
}

[[gnu::noinline]] void GrowingGraph::lengthen(std::size_t edges) {
  constexpr std::size_t spare_edges = 1024;
  edges_.resize(std::clamp(edges_.capacity(), edges, edges + spare_edges));
}

void GrowingGraph::count_degrees() {
  while (degrees_.size() < nodes_) degrees_.push_back(0);
  for (const Edge edge : edges().subspan(counted_)) {
    ++degrees_[edge.from];
    ++degrees_[edge.to];
  }
  counted_ = count_;
}

void GrowingGraph::index_pairs() {
  if (indexed_ == never_indexed) {
    pairs_.reset(most_nodes_, expected_edges_);
    indexed_ = 0;
  }
  for (const Edge edge : edges().subspan(indexed_)) pairs_.insert(edge.from, edge.to);
  indexed_ = count_;
}

/// An accepted try changes the range of the next draw. So a batch of tries is drawn from the widest
/// range that it can reach; an end that does not exist yet when its turn comes is refused, which
/// leaves the others exactly uniform.
[[gnu::flatten]] void GrowingGraph::link_by_degree(std::uint64_t edges, std::uint64_t most_before,
                                                   Random& random) {
  constexpr std::uint64_t edges_for_each_try = 1024, fewest_fetched = 4;
  linked_pairs();
  std::uint64_t count = count_;
  if (const auto most = std::min(edges, most_before + longest_batch); most > edges_.size())
    lengthen(most);
  while (count < edges && count <= most_before) {
    const std::uint64_t tries =
        std::min({edges - count, longest_batch, count / edges_for_each_try + 1});
    const std::uint64_t range = 2 * (count + tries - 1);
    if (tries >= fewest_fetched) {
      count = try_fetched(count, tries, range, random);
      continue;
    }
    for (std::uint64_t index = 0; index < tries; ++index) {
      const std::uint64_t first = random.below(range), second = random.below(range);
      if (std::max(first, second) >= 2 * count) continue;
      // A branch lets the next try begin before this one is known to succeed, as most do.
      const Edge pair{node_at(first), node_at(second)};
      if (pair.from != pair.to && pairs_.insert(pair.from, pair.to)) edges_[count++] = pair;
    }
  }
  indexed_ = count_ = count;
}

/// Each try waits for memory twice, so those of a batch are fetched together. In a large network
/// success is a toss-up, so nothing branches on it.
[[gnu::noinline]] std::uint64_t GrowingGraph::try_fetched(std::uint64_t old_edges,
                                                          std::uint64_t tries, std::uint64_t range,
                                                          Random& shared_random) {
  Edge* const edges = edges_.data();
  Random random = shared_random;  // a copy stays in registers
  std::array<std::uint64_t, 2 * longest_batch> drawn;
  for (std::uint64_t& end : std::span(drawn).first(2 * tries)) {
    end = random.below(range);
    fetch_early(edges + end / 2);
  }
  shared_random = random;

  std::array<Edge, longest_batch> pairs;
  std::array<PairSet::Key, longest_batch> keys;
  const auto read = [&](std::size_t index) {
    pairs[index] = {node_at(drawn[2 * index]), node_at(drawn[2 * index + 1])};
    keys[index] = PairSet::key_of(pairs[index].from, pairs[index].to);
  };
  for (std::size_t index = 0; index < tries; ++index) {
    read(index);
    pairs_.prefetch(keys[index]);
  }

  std::uint64_t count = old_edges;
  for (std::size_t index = 0; index < tries; ++index) {
    const std::uint64_t latest = std::max(drawn[2 * index], drawn[2 * index + 1]) / 2;
    if (latest >= old_edges) [[unlikely]] {
      if (latest >= count) continue;
      read(index);
    }
    if (pairs[index].from == pairs[index].to) continue;
    edges[count] = pairs[index];
    count += pairs_.insert(keys[index]) ? 1 : 0;
  }
  return count;
}

void GrowingGraph::move_end(std::uint64_t end, Node to) {
  degrees();
  linked_pairs();
  Edge& edge = edges_[end / 2];
  Node& moving = end % 2 == 0 ? edge.from : edge.to;
  pairs_.erase(edge.from, edge.to);
  --degrees_[moving];
  moving = to;
  ++degrees_[moving];
  pairs_.insert(edge.from, edge.to);
}

void GrowingGraph::attach_node(Node links, bool to_previous, Random& random) {
  constexpr Node few_links = 8;
  const std::size_t first = count_;
  const Node node = add_node();
  if (links >= node) {
    for (Node old = 0; old < node; ++old) link(node, old);
    return;
  }
  if (to_previous) link(node, node - 1);
  while (count_ < first + links) {
    const Node old = node_at(random.below(2 * first));
    if (links > few_links) {
      try_link(node, old);
      continue;
    }
    bool repeated = false;
    for (const Edge earlier : edges().subspan(first)) repeated |= earlier.to == old;
    if (!repeated) link(node, old);
  }
}

}  // namespace netfit::graph
