// time_measure OBSERVABLE < EDGES prints the observable and the seconds of each of several runs.
// It is built against this tree and against the baseline's, so it uses only what both have.
// Each run starts from the plain edge list on a new thread, and so includes all set-up.

#include <fmt/core.h>

#include <future>
#include <iostream>

#include "graph/observables.hpp"
#include "row.hpp"

int main(int argc, char** argv) try {
  using namespace netfit;
  constexpr int repeats = 7;
  const auto wanted = graph::parse_observables(argc > 1 ? argv[1] : "aspl");
  std::vector<graph::Edge> edges;
  graph::Node nodes = 0;
  for (graph::Edge edge{}; std::cin >> edge.from >> edge.to;) {
    edges.push_back(edge);
    nodes = std::max({nodes, edge.from + 1, edge.to + 1});
  }
  const auto measure = [&] { return graph::measure({nodes, edges}, wanted); };
  fmt::print("{}\n", measure().values[0]);
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const auto timed = [&] { return bench::best_seconds(1, measure); };
    fmt::print("{}\n", std::async(std::launch::async, timed).get());
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
