#include <array>
#include <cmath>

#include "graph/observables.hpp"
#include "graph/paths/kernels.hpp"
#include "graph/paths/sample_search.hpp"
#include "graph/plain.hpp"
#include "support/catch.hpp"

namespace estimate_test {

using namespace netfit::graph;
using netfit::Random;

constexpr std::array only_aspl{Observable::aspl};

Measurements estimate(NetworkView network, Node sources, std::uint64_t seed, int threads = 1) {
  return measure(network, only_aspl, threads, Sampling{sources, Random(seed)});
}

plain::Network lattice(Node width, Node height) {
  plain::Network network;
  network.neighbours.resize(std::size_t{width} * height);
  for (Node node = 0; node < network.nodes(); ++node) {
    if (node % width > 0) network.link(node, node - 1);
    if (node >= width) network.link(node, node - width);
  }
  return network;
}

plain::Network side_by_side(plain::Network first, const plain::Network& second) {
  const Node shift = first.nodes();
  first.neighbours.resize(shift + second.nodes());
  for (const Edge edge : second.edges) first.link(edge.from + shift, edge.to + shift);
  return first;
}

/// Errors must average zero, have the size that is claimed, and seldom pass twice that.
void require_calibrated(const plain::Network& network, Node sources) {
  constexpr int trials = 500;
  const Measurements exact = measure(network.view(), only_aspl);
  double errors = 0;
  double squares = 0;
  double claimed = 0;
  int covered = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const Measurements found = estimate(network.view(), sources, 1000 * network.nodes() + trial);
    REQUIRE((found.estimated && found.unreachable_pairs == exact.unreachable_pairs));
    const double error = found.values[0] - exact.values[0];
    errors += error;
    squares += error * error;
    claimed += found.aspl_sem * found.aspl_sem;
    covered += std::abs(error) < 2 * found.aspl_sem ? 1 : 0;
  }
  CAPTURE(network.nodes(), sources);
  CHECK(std::abs(errors) < 4 * std::sqrt(squares));
  CHECK(std::sqrt(squares / claimed) == Approx(1).margin(0.2));
  CHECK(covered > 0.91 * trials);
}

TEST_CASE("the estimate of L is unbiased and its standard error is calibrated") {
  Random random(7);
  const auto grown = [&](plain::Recipe recipe) { return plain::random_network(recipe, random); };
  require_calibrated(grown({.nodes = 1500, .hub_edges = 2000}), 128);
  require_calibrated(grown({.nodes = 1400, .chained = 0.8, .hub_edges = 5000}), 64);
  require_calibrated(grown({.nodes = 1700, .chained = 1, .uniform_edges = 400}), 200);
  require_calibrated(grown({.nodes = 1600, .detached = 1, .uniform_edges = 1700}), 32);
  require_calibrated(lattice(40, 30), 128);
  require_calibrated(side_by_side(lattice(35, 30), grown({.nodes = 1100, .hub_edges = 900})), 100);
}

TEST_CASE("a search from a sample matches plain searches") {
  Random random(8);
  for (int trial = 0; trial < 60; ++trial) {
    const auto nodes = static_cast<Node>(200 + random.below(200));
    const auto few = [&] { return static_cast<Node>(random.below(1 + random.below(8 * nodes))); };
    const auto network = plain::random_network({nodes, random.uniform(), 0, few(), few()}, random);
    Adjacency lists;
    list_by_degree(network.view(), lists);
    std::vector<Node> sample(150);
    std::iota(sample.begin(), sample.end(), static_cast<Node>(random.below(50)));
    const auto sources = std::span(sample).last(trial % 2 == 0 ? 128 : 1 + random.below(128));
    Visit visit;
    std::uint64_t to_all = 0;
    std::uint64_t squares = 0;
    std::vector<std::uint64_t> expected;
    for (const Node source : sources) {
      visit.forget(lists);
      visit.spread(lists, source);
      to_all += std::accumulate(visit.depth.begin(), visit.depth.end(), std::uint64_t{0});
      expected.push_back(0);
      for (const Node member : sample) {
        expected.back() += visit.depth[member];
        squares += visit.depth[member] * visit.depth[member];
      }
    }
    std::vector<std::uint64_t> to_sample(sources.size());
    const SampleSums sums = search_sample(lists, visit, sample, sources, to_sample);
    REQUIRE(static_cast<std::uint64_t>(sums.to_all) == to_all);
    REQUIRE(static_cast<std::uint64_t>(sums.squares_to_sample) == squares);
    REQUIRE(to_sample == expected);
  }
}

TEST_CASE("a search from few sources matches plain searches, on every vector path") {
  Random random(10);
  for (int trial = 0; trial < 120; ++trial) {
    const auto nodes = static_cast<Node>(few_sources + random.below(trial < 9 ? 2 : 700));
    const auto few = [&] { return static_cast<Node>(random.below(1 + random.below(4 * nodes))); };
    // Every fourth is nearly a chain, whose distances outgrow a byte.
    const plain::Recipe recipe =
        trial % 4 == 0
            ? plain::Recipe{nodes, 1, 0, Node(trial % 3)}
            : plain::Recipe{nodes, random.uniform(), trial % 5 == 0 ? 0.05 : 0, few() / 8, few()};
    const auto network = plain::random_network(recipe, random);
    std::array<Node, few_sources> sources{};
    for (Node i = 0; i < few_sources; ++i) sources[i] = i * (nodes / few_sources);
    Adjacency lists;
    for (const auto& neighbours : network.neighbours) {
      lists.entries.insert(lists.entries.end(), neighbours.begin(), neighbours.end());
      lists.starts.push_back(static_cast<Node>(lists.entries.size()));
    }
    Visit visit;
    FewSums expected;
    for (const Node source : sources) {
      visit.forget(lists);
      visit.spread(lists, source);
      for (const Node node : visit.order) expected.to_all += visit.depth[node];
      for (const Node other : sources) expected.within += visit.depth[other];
    }
    for (const Kernels* path : runnable_kernels()) {
      CAPTURE(trial, path->name);
      const FewSums none{}, found = path->search_few(network.view(), sources).value_or(none);
      const FewSums& wanted = visit.order.size() == nodes ? expected : none;
      REQUIRE((found.to_all == wanted.to_all && found.within == wanted.within));
    }
  }
}

TEST_CASE("a rough estimate is unbiased, and leaves a network in pieces to other searches") {
  Random random(11);
  const auto roughly = [](const plain::Network& network, int seed) {
    return measure(network.view(), only_aspl, 1, Sampling{.random = Random(seed), .rough = true});
  };
  for (const Node nodes : {65, 300, 1200}) {
    const auto network = plain::random_network({nodes, 0.8, 0, 0, nodes}, random);
    const double exact = measure(network.view(), only_aspl).values[0];
    double errors = 0, squares = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      const double error = roughly(network, trial).values[0] / exact - 1;
      errors += error;
      squares += error * error;
    }
    CHECK(std::abs(errors) < 4 * std::sqrt(squares));
    CHECK(std::sqrt(squares / 1000) < 0.02);
    const auto pieces = side_by_side(network, lattice(3, 3));
    CHECK(roughly(pieces, 1).unreachable_pairs == 2 * 9 * nodes);
  }
}

TEST_CASE("an estimate depends on its stream, but not on threads or the vector path") {
  Random random(9);
  const auto network = plain::random_network({4000, 0.5, 0.02, 500, 4000}, random);
  const Measurements first = estimate(network.view(), 400, 1);
  CHECK(estimate(network.view(), 400, 2).values != first.values);
  const std::string_view usual_path = vector_path();
  for (const std::string& path : vector_paths()) {
    use_vector_path(path);
    const Measurements again = estimate(network.view(), 400, 1, 3);
    CHECK(again.values == first.values);
    CHECK(again.aspl_sem == first.aspl_sem);
  }
  use_vector_path(usual_path);
}

TEST_CASE("L is exact where that is as cheap, or the diameter is wanted too") {
  const auto require_exact = [](const plain::Network& network, const Measurements& found) {
    CHECK_FALSE(found.estimated);
    CHECK(found.aspl_sem == 0);
    CHECK(found.distance_sum == static_cast<std::uint64_t>(plain::distances(network).sum));
  };
  for (const plain::Network& network : {lattice(20, 20), lattice(1200, 1)}) {
    require_exact(network, estimate(network.view(), 16, 1));
  }
  const plain::Network network = lattice(40, 30);
  require_exact(network, estimate(network.view(), 200, 1));
  require_exact(network, measure(network.view(), std::array{Observable::aspl, Observable::diameter},
                                 1, Sampling{}));
}

}  // namespace estimate_test
