#include <cmath>
#include <map>
#include <set>

#include "graph/pair_sampler.hpp"
#include "graph/power_sampler.hpp"
#include "support/catch.hpp"

namespace netfit::graph {
namespace sampling {

/// Outcomes with their weights, against how often each was drawn.
struct Urn {
  std::map<std::pair<Node, Node>, double> weights, counts;

  /// Pearson's statistic in standard deviations, with the rare outcomes pooled.
  double surprise() {
    double weight = 0, draws = 0;
    for (const auto& entry : weights) weight += entry.second;
    for (const auto& [outcome, count] : counts) {
      REQUIRE(weights.contains(outcome));
      draws += count;
    }
    double statistic = 0, cells = 0, rare = 0, rare_expected = 0;
    for (const auto& [outcome, each] : weights) {
      const double expected = draws * each / weight;
      if (expected < 5) {
        rare += counts[outcome];
        rare_expected += expected;
      } else {
        statistic += std::pow(counts[outcome] - expected, 2) / expected;
        ++cells;
      }
    }
    statistic += std::pow(rare - rare_expected, 2) / (rare_expected + 1);
    return (statistic - cells) / std::sqrt(2 * cells);
  }
};

/// A chain, with further edges that favour the early nodes.
GrowingGraph lopsided(Node nodes, double density) {
  GrowingGraph graph;
  graph.reset(nodes + 100, nodes);
  Random random(7);
  for (Node node = graph.add_node() + 1; node < nodes; ++node)
    graph.link(graph.add_node(), node - 1);
  while (static_cast<double>(graph.edges().size()) < density * nodes * (nodes - 1) / 2) {
    const auto early = [&] { return static_cast<Node>(nodes * std::pow(random.uniform(), 3)); };
    const Node from = early();
    graph.try_link(from, early());
  }
  graph.degrees();
  return graph;
}

Urn urn_of_pairs(GrowingGraph& graph, Node nodes_in_a_class) {
  Urn urn;
  for (Node b = 0; b < graph.nodes(); ++b) {
    for (Node a = 0; a < b; ++a) {
      if (graph.same_or_linked(a, b)) continue;
      urn.weights[{a / nodes_in_a_class, b / nodes_in_a_class}] +=
          graph.degrees()[a] * graph.degrees()[b];
    }
  }
  return urn;
}

Urn urn_of_strangers(GrowingGraph& graph, Node node, double exponent) {
  Urn urn;
  for (Node other = 0; other < graph.nodes(); ++other) {
    if (graph.same_or_linked(node, other)) continue;
    urn.weights[{node, other}] = std::pow(graph.degrees()[other], exponent);
  }
  return urn;
}

}  // namespace sampling

TEST_CASE("a pair set is a set, as a bitmap and as a hash table") {
  const double expected_members = GENERATE(0.0, 1000.0);
  PairSet pairs;
  pairs.reset(40, expected_members);
  std::set<std::pair<Node, Node>> plain;
  Random random(1);
  bool same = true;
  for (int step = 0; step < 20'000; ++step) {
    const auto a = static_cast<Node>(random.below(40));
    const auto b = static_cast<Node>((a + 1 + random.below(39)) % 40);
    const std::pair<Node, Node> pair = std::minmax(a, b);
    same &= pairs.contains(b, a) == plain.contains(pair);
    same &= random.below(2) == 0 ? pairs.insert(a, b) == plain.insert(pair).second
                                 : pairs.erase(a, b) == (plain.erase(pair) == 1);
  }
  CHECK(same);
}

TEST_CASE("a batch of tries makes the edges of the same draws taken one by one") {
  // The set of pairs is a whole bitmap, or mostly a hash table.
  const double expected_edges = GENERATE(1e5, 100.0);
  constexpr Node nodes = 700;
  GrowingGraph graph;
  graph.reset(nodes, expected_edges);
  std::vector<Edge> edges;
  std::set<std::pair<Node, Node>> linked;
  const auto link = [&](Node from, Node to) {
    if (from != to && linked.insert(std::minmax(from, to)).second) edges.push_back({from, to});
  };
  for (graph.add_node(); graph.nodes() < nodes;) {
    const Node node = graph.add_node();
    graph.link(node, node / 2);
    link(node, node / 2);
  }
  const auto node_at = [&](std::uint64_t end) {
    return end % 2 == 0 ? edges[end / 2].from : edges[end / 2].to;
  };
  Random random(3);
  Random same_random(3);
  while (edges.size() < 20'000) {
    graph.link_by_degree(edges.size() + 12, edges.size(), random);
    const std::size_t tries = std::min<std::size_t>(12, edges.size() / 1024 + 1);
    const std::uint64_t range = 2 * (edges.size() + tries - 1);
    for (std::size_t tried = 0; tried < tries; ++tried) {
      const std::uint64_t from = same_random.below(range);
      const std::uint64_t to = same_random.below(range);
      if (std::max(from, to) < 2 * edges.size()) link(node_at(from), node_at(to));
    }
  }
  CHECK(std::ranges::equal(graph.edges(), edges));
}

TEST_CASE("unlinked pairs are drawn by the product of their degrees") {
  // Drawn singly, from the list, and in batches.
  const auto [nodes, density, count, nodes_in_a_class] = GENERATE(
      table<Node, double, int, Node>({{12, 0.3, 1, 1}, {12, 0.75, 1, 1}, {150, 0.3, 4, 15}}));
  GrowingGraph start = sampling::lopsided(nodes, density);
  auto urn = sampling::urn_of_pairs(start, nodes_in_a_class);
  Random random(2);
  GrowingGraph graph;
  PairSampler sampler;
  for (int draw = 0; draw < 20'000; ++draw) {
    graph = start;
    sampler.reset();
    sampler.add_edges(graph, count, random);
    const Edge first = graph.edges()[start.edges().size()];
    ++urn.counts[std::minmax(first.from / nodes_in_a_class, first.to / nodes_in_a_class)];
  }
  CHECK(graph.edges().size() == start.edges().size() + count);
  CHECK(urn.surprise() < 4);
}

TEST_CASE("the list of unlinked pairs follows rewiring and new nodes") {
  GrowingGraph start = sampling::lopsided(14, 0.7);
  PairSampler prepared;
  prepared.reset();
  Random random(3);
  for (int round = 0; round < 3; ++round) {
    prepared.add_edges(start, 1, random);
    prepared.rewire(start, 100, random);
  }
  start.attach_node(4, false, random);
  prepared.rewire(start, 100, random);
  auto urn = sampling::urn_of_pairs(start, 1);
  GrowingGraph graph;
  PairSampler sampler;
  for (int draw = 0; draw < 20'000; ++draw) {
    graph = start;
    sampler = prepared;
    sampler.add_edges(graph, 1, random);
    ++urn.counts[std::minmax(graph.edges().back().from, graph.edges().back().to)];
  }
  CHECK(urn.surprise() < 4);
  sampler.add_edges(graph, 1000, random);
  CHECK(graph.edges().size() == graph.possible_edges());
}

TEST_CASE("strangers are drawn by a power of their degree") {
  const auto [nodes, density] = GENERATE(table<Node, double>({{20, 0.7}, {400, 0.02}}));
  const double exponent = GENERATE(0.0, 0.5, 1.0, 2.0, 12.0, 100.0);
  const Node node = nodes == 20 ? 15 : GENERATE(0, 399);
  GrowingGraph graph = sampling::lopsided(nodes, density);
  PowerSampler sampler;
  sampler.reset();
  Random random(4);
  // The sampler must catch up with a change of exponent, and with new edges.
  graph.link(node, sampler.draw(graph, node, exponent + 0.045, random));
  graph.attach_node(2, false, random);
  auto urn = sampling::urn_of_strangers(graph, node, exponent);
  for (int draw = 0; draw < 10'000; ++draw) {
    ++urn.counts[{node, sampler.draw(graph, node, exponent, random)}];
  }
  CAPTURE(nodes, exponent, node);
  CHECK(urn.surprise() < 4);
}

}  // namespace netfit::graph
