// Growing networks, without measuring them, and solving the analytic citation models.

#include <igraph.h>

#include <array>
#include <cmath>

#include "models/citations/solution.hpp"
#include "models/words/growth_model.hpp"
#include "row.hpp"

namespace netfit::bench {
namespace {

/// The share of nodes of degree 2, which is 1/2 in a Barabasi-Albert network with m = 2.
bool half_have_two_edges(graph::NetworkView network) {
  const std::array wanted{graph::Observable::degrees};
  const auto count = static_cast<double>(graph::measure(network, wanted).degree_counts[2]);
  return std::abs(count / network.nodes - 0.5) < 0.002;
}

std::vector<graph::Edge> edges_of(const igraph_t& network) {
  std::vector<graph::Edge> edges;
  for (igraph_integer_t edge = 0; edge < igraph_ecount(&network); ++edge) {
    edges.push_back({static_cast<graph::Node>(IGRAPH_FROM(&network, edge)),
                     static_cast<graph::Node>(IGRAPH_TO(&network, edge))});
  }
  return edges;
}

Row against_igraph() {
  constexpr graph::Node nodes = 1'000'000;
  const std::array values{2.0, 0.0, 1.0, 7.0};
  Row row{.name = "barabasi",
          .work = "growing dm m=2 c0=0 to a million nodes",
          .baseline = "igraph's Barabasi generator (psumtree)",
          .floor = 5,
          .target = 15};
  // Every network is kept, so that each one is grown in fresh memory.
  std::vector<std::vector<graph::Edge>> ours;
  row.value = best_seconds(3, [&] {
    ours.push_back(models::model_named("dm")->network(values, Random(ours.size()), nodes).edges);
  });
  std::vector<igraph_t> theirs;
  row.baseline_value = best_seconds(3, [&] {
    igraph_barabasi_game(&theirs.emplace_back(), nodes, 1, 2, nullptr, true, 0, false,
                         IGRAPH_BARABASI_PSUMTREE, nullptr);
  });
  row.agree = half_have_two_edges({nodes, ours.back()}) &&
              half_have_two_edges({nodes, edges_of(theirs.back())});
  for (igraph_t& network : theirs) igraph_destroy(&network);
  return row;
}

struct Growing {
  const char* name;
  const char* model;
  std::vector<double> values;
  std::int64_t size;
  int networks;
};

Row time_for_each_edge(const Growing& growing) {
  const auto& model = dynamic_cast<const models::GrowthModel&>(*models::model_named(growing.model));
  const std::array wanted{graph::Observable::edges};
  std::vector<graph::Measurements> curve;
  double edges = 0;
  const double seconds = best_seconds(3, [&] {
    edges = 0;
    for (int replicate = 0; replicate < growing.networks; ++replicate) {
      const Random random = point_stream(1, growing.values, replicate);
      model.measure(growing.values, random, {{&growing.size, 1}, wanted}, curve);
      edges += curve[0].values[0];
    }
  });
  edges /= growing.networks;
  return {.name = growing.name,
          .work = fmt::format("{} {} to N = {}, {:.0f} edges", model.name,
                              model.describe(growing.values), growing.size, edges),
          .value = 1e9 * seconds / growing.networks / edges,
          .unit = "ns an edge",
          .agree = std::abs(edges / model.rule.cost(growing.values, growing.size).edges - 1) < 0.1};
}

/// Over the ranges of the hep-th fit.
Row time_for_each_point(const char* name, double lowest_gamma, double highest_gamma, int points) {
  const std::vector<std::int64_t> bounds{0,  1,   2,   3,   4,   7,   10,   16,   26,  40,
                                         64, 100, 159, 252, 399, 631, 1000, 1585, 2512};
  models::BinnedPapers papers;
  bool agree = true;
  Random random(1);
  std::vector<std::array<double, 4>> drawn(points);
  for (auto& values : drawn) {
    values = {0.1 * std::pow(1e4, random.uniform()), 0.01 + 0.98 * random.uniform(),
              100 * random.uniform(),
              lowest_gamma + (highest_gamma - lowest_gamma) * random.uniform()};
    // Moments that come with bins are derived from this sum rule, so it tests only the others.
    const models::Moments alone = solve_moments(models::live_dead_rates(values));
    const double given = values[1] * alone.live_fraction * (alone.mean_live + values[0]);
    const models::Moments moments =
        solve_bins_and_moments(models::live_dead_rates(values), bounds, papers);
    agree &= std::abs(given / alone.mean - 1) < 1e-10 && std::abs(given / moments.mean - 1) < 1e-10;
  }
  const double seconds = best_seconds(3, [&] {
    for (const auto& values : drawn)
      solve_bins_and_moments(models::live_dead_rates(values), bounds, papers);
  });
  return {.name = name,
          .work = fmt::format("live-dead in the bins of hep-th with its moments, gamma {} to {}",
                              lowest_gamma, highest_gamma),
          .value = 1e6 * seconds / points,
          .unit = "us a point",
          .agree = agree};
}

}  // namespace
}  // namespace netfit::bench

int main(int argc, char** argv) {
  using namespace netfit::bench;
  if (chosen("barabasi", argc, argv)) print(against_igraph());
  const std::vector<Growing> cases{
      {"tiny", "hybrid", {2, 0.5, 0.65, 0.034, 1, 7}, 100, 50'000},
      {"fitted", "hybrid", {2, 0.5, 0.65, 0.034, 1, 7}, 10'000, 20},
      {"dense", "dm", {2, 0.1, 1, 7}, 5000, 1},
      {"denser", "dm", {2, 0.8, 1, 7}, 1500, 1},
      {"complete", "dm", {2, 5, 1.5, 7}, 3000, 1},
      {"rewiring", "dm-rewiring", {2, 0.01, 0.8, 7, 5, 0}, 10'000, 20},
      {"walk", "simon-heaps", {0.075, 1, 1}, 10'000, 100},
      {"dense-walk", "simon-heaps", {1, 1, 1}, 1000, 1},
      {"nonlinear", "simon-heaps-nonlinear", {0.05, 1, 1, 12, 0.25, 1}, 10'000, 20},
  };
  for (const Growing& growing : cases) {
    if (chosen(growing.name, argc, argv)) print(time_for_each_edge(growing));
  }
  if (chosen("solve", argc, argv)) print(time_for_each_point("solve", 1, 1, 100'000));
  if (chosen("solve-gamma", argc, argv)) print(time_for_each_point("solve-gamma", 0.5, 2, 3000));
}
