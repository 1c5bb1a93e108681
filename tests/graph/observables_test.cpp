#include "graph/observables.hpp"

#include <cmath>

#include "core/error.hpp"
#include "graph/plain.hpp"
#include "support/catch.hpp"

namespace observables_test {

using namespace netfit::graph;
using enum Observable;

/// 0 / 0 is NaN, just where the observables are undefined.
double ratio(double top, double bottom) { return bottom == 0 ? std::nan("") : top / bottom; }

std::pair<double, double> plain_clustering(const plain::Network& network) {
  double local_sum = 0;
  double all_closed = 0;
  double all_pairs = 0;
  for (const std::vector<Node>& neighbours : network.neighbours) {
    std::vector<char> is_neighbour(network.nodes());
    for (const Node node : neighbours) is_neighbour[node] = 1;
    double closed = 0;
    double pairs = 0;
    for (const Node node : neighbours) {
      for (const Node other : network.neighbours[node]) closed += is_neighbour[other];
      pairs += static_cast<double>(neighbours.size() - 1);
    }
    if (pairs > 0) local_sum += closed / pairs;
    all_closed += closed;
    all_pairs += pairs;
  }
  return {ratio(local_sum, network.nodes()), ratio(all_closed, all_pairs)};
}

double plain_assortativity(const plain::Network& network) {
  const auto degree = [&](Node node) {
    return static_cast<double>(network.neighbours[node].size());
  };
  double mean = 0;
  for (const auto [from, to] : network.edges) mean += degree(from) + degree(to);
  mean = ratio(mean, 2 * static_cast<double>(network.edges.size()));
  double covariance = 0;
  double variance = 0;
  for (const auto [from, to] : network.edges) {
    covariance += 2 * (degree(from) - mean) * (degree(to) - mean);
    variance += std::pow(degree(from) - mean, 2) + std::pow(degree(to) - mean, 2);
  }
  return ratio(covariance, variance);
}

Measurements plain_measurements(const plain::Network& network) {
  Measurements found;
  for (const std::vector<Node>& neighbours : network.neighbours) {
    found.degree_counts.resize(std::max(found.degree_counts.size(), neighbours.size() + 1));
    ++found.degree_counts[neighbours.size()];
  }
  const Distances distances = plain::distances(network);
  const std::uint64_t nodes = network.nodes();
  found.distance_sum = static_cast<std::uint64_t>(distances.sum);
  found.unreachable_pairs = nodes * (nodes - 1) - distances.pairs;
  const auto [mean_local, global] = plain_clustering(network);
  found.values = {ratio(static_cast<double>(distances.sum), static_cast<double>(distances.pairs)),
                  static_cast<double>(network.edges.size()),
                  distances.pairs > 0 ? distances.longest : std::nan(""),
                  mean_local,
                  global,
                  nodes > 0 ? static_cast<double>(found.degree_counts.size() - 1) : std::nan(""),
                  plain_assortativity(network),
                  std::nan("")};
  return found;
}

bool same(double found, double expected) {
  return std::isnan(expected) ? std::isnan(found)
                              : found == Approx(expected).epsilon(1e-12).margin(1e-12);
}

void require_observables(const plain::Network& network) {
  const std::vector<Observable> wanted = parse_observables("all,degrees");
  const Measurements expected = plain_measurements(network);
  const Measurements found = measure(network.view(), wanted);
  CAPTURE(network.nodes(), network.edges.size(), found.values, expected.values);
  REQUIRE(std::ranges::equal(found.values, expected.values, same));
  REQUIRE(found.distance_sum == expected.distance_sum);
  REQUIRE(found.unreachable_pairs == expected.unreachable_pairs);
  REQUIRE(found.degree_counts == expected.degree_counts);
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const Measurements alone = measure(network.view(), std::span(wanted).subspan(index, 1));
    REQUIRE(same(alone.values.at(0), expected.values[index]));
  }
}

TEST_CASE("every observable matches a plain verifier, on disconnected networks too") {
  netfit::Random random(3);
  for (int trial = 0; trial < 600; ++trial) {
    const auto nodes = static_cast<Node>(trial < 60 ? trial / 10 : random.below(60));
    const auto some = [&] {
      return static_cast<Node>(random.below(1 + random.below(6 * nodes + 1)));
    };
    const double detached = trial % 2 == 0 ? random.uniform() : 0;
    require_observables(
        plain::random_network({nodes, random.uniform(), detached, some() / 4, some()}, random));
  }
  require_observables(plain::random_network({700, 0.3, 0.1, 100, 4000}, random));
}

TEST_CASE("triangles among hubs match a plain count on each vector path") {
  netfit::Random random(4);
  const plain::Network network = plain::random_network({1100, 0.3, 0, 4000, 10000}, random);
  const auto [mean_local, global] = plain_clustering(network);
  const std::string_view usual_path = vector_path();
  for (const std::string& path : vector_paths()) {
    use_vector_path(path);
    const Measurements found = measure(network.view(), std::vector{clustering, transitivity});
    CHECK(std::ranges::equal(found.values, std::vector{mean_local, global}, same));
  }
  use_vector_path(usual_path);
}

TEST_CASE("a network past the limit is refused") {
  CHECK_THROWS_WITH(measure({most_nodes + 1, {}}, std::vector{aspl}), Says("limits"));
}

TEST_CASE("a triangle with a tail has the values that follow from the definitions") {
  const std::vector<Edge> kite{{0, 1}, {1, 2}, {2, 0}, {2, 3}};
  const std::vector<double> expected{8.0 / 6, 4, 2, 7.0 / 12, 3.0 / 5, 3, -5.0 / 7};
  CHECK(std::ranges::equal(measure({4, kite}, parse_observables("all")).values, expected, same));
}

TEST_CASE("a reused result keeps nothing of the last network") {
  const std::vector<Edge> pair{{0, 1}};
  Measurements measured;
  measure_into(measured, {3, pair}, parse_observables("aspl,degrees"));
  CHECK(measured.unreachable_pairs == 4);
  measure_into(measured, {3, pair}, parse_observables("edges"));
  CHECK(measured.values == std::vector{1.0});
  CHECK(measured.distance_sum == 0);
  CHECK(measured.unreachable_pairs == 0);
  CHECK(measured.degree_counts.empty());
}

TEST_CASE("observables are named") {
  CHECK(parse_observables("edges, aspl,edges") == std::vector{edges, aspl});
  for (const Observable each : parse_observables("all,degrees")) {
    CHECK(observable_named(name_of(each)) == each);
  }
  CHECK_THROWS_WITH(parse_observables("aspl,diametre"), Says("did you mean 'diameter'"));
  CHECK_THROWS_AS(parse_observables(""), netfit::InputError);
}

}  // namespace observables_test
