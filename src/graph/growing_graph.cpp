#include "graph/growing_graph.hpp"

#include <algorithm>

#include "core/huge_pages.hpp"

namespace netfit::graph {

void GrowingGraph::reset(Node most_nodes, double expected_edges) {
  // Room that is never written costs no memory, while outgrowing it copies every edge.
  constexpr double spare_room = 1.25;
  nodes_ = 0;
  most_nodes_ = most_nodes;
  expected_edges_ = expected_edges;
  edges_.clear();
  reserve_in_huge_pages(edges_, static_cast<std::size_t>(spare_room * expected_edges));
  degrees_.clear();
  counted_ = 0;
  indexed_ = never_indexed;
}

void GrowingGraph::count_degrees() {
  while (degrees_.size() < nodes_) degrees_.push_back(0);
  for (const Edge edge : edges().subspan(counted_)) {
    ++degrees_[edge.from];
    ++degrees_[edge.to];
  }
  counted_ = edges_.size();
}

void GrowingGraph::index_pairs() {
  if (indexed_ == never_indexed) {
    pairs_.reset(most_nodes_, expected_edges_);
    indexed_ = 0;
  }
  for (const Edge edge : edges().subspan(indexed_)) pairs_.insert(edge.from, edge.to);
  indexed_ = edges_.size();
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
  const std::size_t first = edges_.size();
  const Node node = add_node();
  if (links >= node) {
    for (Node old = 0; old < node; ++old) link(node, old);
    return;
  }
  if (to_previous) link(node, node - 1);
  while (edges_.size() < first + links) {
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
