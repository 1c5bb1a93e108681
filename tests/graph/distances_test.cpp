#include "graph/paths/distances.hpp"

#include <array>
#include <cmath>

#include "core/error.hpp"
#include "graph/observables.hpp"
#include "graph/paths/depths.hpp"
#include "graph/plain.hpp"
#include "support/catch.hpp"

namespace distances_test {

using namespace netfit::graph;
using netfit::Random;

/// On each vector path that this machine has.
void require_distances(NetworkView network, const Distances& expected,
                       std::initializer_list<Method> methods, int threads = 1) {
  const std::string_view usual_path = vector_path();
  for (const std::string& path : vector_paths()) {
    use_vector_path(path);
    for (const Method method : methods) {
      CAPTURE(network.nodes, network.edges.size(), path, method, threads);
      const Distances found = measure_distances(network, threads, method);
      REQUIRE(static_cast<std::uint64_t>(found.sum) == static_cast<std::uint64_t>(expected.sum));
      REQUIRE(found.pairs == expected.pairs);
      REQUIRE(found.longest == expected.longest);
    }
  }
  use_vector_path(usual_path);
}

void require_all_methods(const plain::Network& network) {
  require_distances(network.view(), plain::distances(network),
                    {Method::quickest, Method::batches, Method::chains});
}

std::vector<Edge> chain(Node nodes) {
  std::vector<Edge> edges;
  for (Node node = 1; node < nodes; ++node) edges.push_back({node - 1, node});
  return edges;
}

TEST_CASE("every method matches a plain search on small random networks") {
  Random random(1);
  for (int trial = 0; trial < 1500; ++trial) {
    const auto nodes = static_cast<Node>(random.below(trial % 10 == 0 ? 140 : 40));
    const auto few = [&] { return static_cast<Node>(random.below(1 + random.below(nodes + 1))); };
    require_all_methods(plain::random_network({.nodes = nodes,
                                               .chained = random.uniform(),
                                               .detached = trial % 3 == 0 ? 0.2 : 0,
                                               .uniform_edges = few() / 2,
                                               .hub_edges = trial % 2 == 0 ? few() : 0},
                                              random));
  }
}

TEST_CASE("tiny chains with few shortcuts, or none, or a gap, match a plain search") {
  Random random(12);
  for (Node nodes = 2; nodes < 40; ++nodes) {
    for (Node shortcuts = 0; shortcuts <= nodes / 3; ++shortcuts) {
      for (const double detached : {0.0, 0.05})
        require_all_methods(plain::random_network({nodes, 1, detached, shortcuts}, random));
    }
  }
}

TEST_CASE("sizes at the ends of words and blocks lose no source") {
  Random random(2);
  for (const Node size : {32, 64, 128, 256, 512}) {
    for (const Node nodes : {size - 1, size, size + 1}) {
      require_all_methods(plain::random_network({nodes, 0.7, 0, nodes / 8, nodes / 2}, random));
    }
  }
}

TEST_CASE("batches with hubs, pieces and tails match a plain search, on any number of threads") {
  const plain::Recipe recipe = GENERATE(values<plain::Recipe>({
      {.nodes = 1025, .chained = 0.5, .uniform_edges = 5000},
      {.nodes = 1536, .chained = 0.9, .hub_edges = 9000},
      {.nodes = 2300, .chained = 0.8, .uniform_edges = 300, .hub_edges = 12000},
      {.nodes = 2100, .chained = 0.3, .uniform_edges = 2000, .hub_edges = 5000},
      {.nodes = 1700, .chained = 0.6, .detached = 0.1, .uniform_edges = 100, .hub_edges = 6000},
      {.nodes = 1900, .chained = 0.95, .uniform_edges = 400, .hub_edges = 40000},
      {.nodes = 1600, .chained = 0.2, .uniform_edges = 14000, .hub_edges = 9000},
      {.nodes = 1100, .chained = 0.9, .uniform_edges = 60000},
      {.nodes = 3300, .chained = 0.97, .uniform_edges = 200, .hub_edges = 60000},
      {.nodes = 4200, .chained = 0.5, .uniform_edges = 3000, .hub_edges = 36000},
      {.nodes = 1400, .chained = 0.7, .uniform_edges = 700},
      {.nodes = 1300, .chained = 0.995, .uniform_edges = 4},
  }));
  Random random(recipe.nodes);
  const plain::Network network = plain::random_network(recipe, random);
  const Distances expected = plain::distances(network);
  require_distances(network.view(), expected, {Method::quickest, Method::batches});
  require_distances(network.view(), expected, {Method::quickest, Method::batches}, 3);
}

TEST_CASE("batches match a plain search where deep nodes lie on shortest paths") {
  Random random(6);
  for (int trial = 0; trial < 12; ++trial) {
    const auto nodes = static_cast<Node>(1100 + random.below(900));
    const auto few = [&] { return static_cast<Node>(random.below(1 + random.below(nodes))); };
    const auto network = plain::random_network(
        {nodes, 1 - std::pow(random.uniform(), 2), 0, few() / 4, few()}, random);
    require_distances(network.view(), plain::distances(network), {Method::batches});
  }
}

TEST_CASE("sources that wait for deeper ones give the plain sum and diameter") {
  Random random(8);
  for (int trial = 0; trial < 40; ++trial) {
    const auto nodes = static_cast<Node>(20 + random.below(trial % 4 == 0 ? 1500 : 600));
    const auto few = [&] { return static_cast<Node>(random.below(1 + random.below(nodes))); };
    const auto network = plain::random_network(
        {nodes, 1 - std::pow(random.uniform(), 3), 0, few() / 32, few() / 8}, random);
    require_distances(network.view(), plain::distances(network), {Method::batches});
  }
}

TEST_CASE("two depths bound every distance, and neighbours' depths differ by a step at most") {
  Random random(7);
  for (int trial = 0; trial < 200; ++trial) {
    const auto nodes = static_cast<Node>(2 + random.below(80));
    const auto few = [&] { return static_cast<Node>(random.below(1 + random.below(6 * nodes))); };
    const auto network =
        plain::random_network({nodes, random.uniform(), 0, few() / 8, few()}, random);
    Adjacency lists;
    list_by_degree(network.view(), lists);
    Visit visit;
    std::vector<Node> depths;
    bool holds = true;
    for (Node source = 0; source < nodes; ++source) {
      visit.forget(lists);
      visit.spread(lists, source);
      if (source == 0) find_half_depths(lists, visit, depths);
      for (Node node = 0; node < nodes; ++node) {
        holds &= 2 * visit.depth[node] <= depths[source] + depths[node] + 1;
        holds &= depths[source] <= depths[node] + 2 * visit.depth[node];
      }
    }
    REQUIRE(holds);
  }
}

TEST_CASE("batches and chains agree on networks large enough for a thin wave") {
  Random random(5);
  for (const double chained : {0.7, 0.97}) {
    const plain::Network network = plain::random_network({9000, chained, 0, 40, 10}, random);
    const Distances expected = measure_distances(network.view(), 2, Method::chains);
    require_distances(network.view(), expected, {Method::batches}, 2);
  }
}

TEST_CASE("lattices, whose rows fill at many levels, have their closed form") {
  for (const Node width : {2, 7, 40}) {
    std::vector<Edge> edges;
    constexpr Node nodes = 1400;
    for (Node node = 0; node < nodes; ++node) {
      if (node % width > 0) edges.push_back({node - 1, node});
      if (node >= width) edges.push_back({node - width, node});
    }
    const Node height = nodes / width;
    const std::uint64_t pairs = std::uint64_t{nodes} * (nodes - 1);
    require_distances({nodes, edges}, {pairs * (width + height) / 3, pairs, width + height - 2},
                      {Method::batches, Method::chains}, 2);
  }
}

TEST_CASE("a row of three hypercubes, whose lists move in parts, has its closed form") {
  constexpr Node dimensions = 13, corners = 1 << dimensions;
  std::vector<Edge> edges;
  for (Node node = 0; node < 3 * corners; ++node) {
    if (node >= corners) edges.push_back({node, node - corners});
    for (Node bit = 1; bit < corners; bit *= 2) {
      if ((node & bit) != 0) edges.push_back({node, node - bit});
    }
  }
  // Two corners differ in half their bits, and the nine pairs of cubes are eight steps apart in
  // all.
  const std::uint64_t pairs_of_corners = std::uint64_t{corners} * corners;
  require_distances({3 * corners, edges},
                    {pairs_of_corners * (9 * dimensions + 2 * 8) / 2,
                     9 * pairs_of_corners - std::uint64_t{3} * corners, dimensions + 2},
                    {Method::batches});
}

TEST_CASE("complete networks and stars have their closed forms") {
  for (const Node nodes : {2, 100, 600}) {
    std::vector<Edge> edges;
    for (Node from = 0; from < nodes; ++from) {
      for (Node to = from + 1; to < nodes; ++to) edges.push_back({from, to});
    }
    const std::uint64_t pairs = nodes * (nodes - 1);
    require_distances({nodes, edges}, {pairs, pairs, 1}, {Method::quickest, Method::batches});
    edges.resize(nodes - 1);
    require_distances({nodes, edges}, {2 * (nodes - 1) * (nodes - 1), pairs, nodes > 2 ? 2U : 1U},
                      {Method::quickest, Method::batches, Method::chains});
  }
}

TEST_CASE("long chains and rings have their closed forms") {
  constexpr std::uint64_t nodes = 100'001;
  constexpr std::uint64_t pairs = nodes * (nodes - 1);
  std::vector<Edge> edges = chain(nodes);
  require_distances({nodes, edges}, {pairs * (nodes + 1) / 3, pairs, nodes - 1},
                    {Method::quickest});
  edges.push_back({0, nodes - 1});
  require_distances({nodes, edges}, {pairs * (nodes + 1) / 4, pairs, nodes / 2},
                    {Method::quickest});
}

TEST_CASE("a sum of distances beyond 64 bits is exact") {
  constexpr Node nodes = 4'000'001;
  const std::vector<Edge> edges = chain(nodes);
  const Measurements measured = measure({nodes, edges}, std::array{Observable::aspl});
  CHECK(distance_sum_text(measured) == "21333349333336000000");
  CHECK(measured.values[0] == Approx((nodes + 1.0) / 3).epsilon(1e-15));
}

TEST_CASE("a vector path is chosen by name") {
  const std::string_view usual_path = vector_path();
  for (const std::string& path : vector_paths()) {
    use_vector_path(path);
    CHECK(vector_path() == path);
  }
  CHECK_THROWS_AS(use_vector_path("MMX"), netfit::InputError);
  CHECK_THROWS_WITH(use_vector_path("MMX"), Says(vector_paths().back()));
  use_vector_path(usual_path);
}

}  // namespace distances_test
