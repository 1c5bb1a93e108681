// Exact path lengths and clustering, beside igraph's. netfit's time runs from the plain edge list,
// on a new thread, so it includes all set-up and the first touch of its memory. igraph's time
// leaves out building its graph.

#include <sys/resource.h>

#include <cmath>
#include <cstring>
#include <deque>
#include <filesystem>
#include <future>
#include <map>

#include "core/cores.hpp"
#include "core/sizes.hpp"
#include "data/text/word_network.hpp"
#include "graph/paths/batch_search.hpp"
#include "graph/paths/rows.hpp"
#include "igraph_network.hpp"
#include "models/words/growth_model.hpp"
#include "row.hpp"

namespace netfit::bench {
namespace {

using graph::Observable;
using Settings = std::map<std::string, double>;

struct Network {
  graph::Node nodes = 0;
  std::vector<graph::Edge> edges;

  graph::NetworkView view() const { return {nodes, edges}; }
};

Network grown(std::string_view name, const Settings& settings, graph::Node nodes = 10'000,
              std::uint64_t replicate = 0) {
  const models::Model& model = *models::model_named(name);
  std::vector<double> values;
  for (const models::Parameter& parameter : model.parameters) {
    const auto setting = settings.find(parameter.name);
    values.push_back(setting != settings.end() ? setting->second : parameter.fallback.value());
  }
  return {nodes, model.network(values, point_stream(1, values, replicate), nodes).edges};
}

/// Near the best fit to Ulysses.
Network fitted(graph::Node nodes = 10'000, std::uint64_t replicate = 0) {
  return grown("hybrid", {{"c0", 0.5}, {"alpha", 0.65}, {"mu", 0.034}}, nodes, replicate);
}

std::filesystem::path ulysses_file() {
  const char* const folder = std::getenv("NETFIT_DATA");
  return std::filesystem::path(folder != nullptr ? folder : NETFIT_SOURCE_DIR "/../shared/data") /
         "texts/en-joyce-ulysses.txt";
}

Network ulysses() {
  data::Notes notes;
  const data::Text text = data::read_text(std::array{ulysses_file()}, {}, notes);
  return {std::ranges::max(text.words) + 1, data::whole_network(text)};
}

bool same(double first, double second) { return std::abs(first - second) <= 1e-12 * second; }

/// Reports the median, as a shared machine's speed varies and igraph's one long run averages that.
struct Trials {
  const Network& network;
  Observable observable = Observable::aspl;
  int threads = 1;
  std::vector<double> seconds;
  graph::Measurements measured;

  void run() {
    constexpr int repeats = 15;
    const auto measure = [&] {
      measured = graph::measure(network.view(), {&observable, 1}, threads);
    };
    for (int repeat = 0; repeat < repeats; ++repeat) {
      seconds.push_back(
          std::async(std::launch::async, [&] { return best_seconds(1, measure); }).get());
    }
  }

  double median() {
    std::ranges::sort(seconds);
    return seconds[seconds.size() / 2];
  }
};

void beside_igraph(Row row, const Network& network, Observable observable = Observable::aspl) {
  const IgraphNetwork peer(network.view());
  Trials trials{network, observable};
  trials.run();
  double expected = 0;
  row.baseline = "igraph";
  row.baseline_value = best_seconds(1, [&] {
    expected = observable == Observable::aspl ? peer.path_length() : peer.clustering();
  });
  trials.run();
  row.work += fmt::format(", {} nodes, {} edges", network.nodes, network.edges.size());
  row.value = trials.median();
  row.agree = same(trials.measured.values[0], expected);
  print(row);
}

void small_curves() {
  constexpr int curves = 500;
  std::vector<Network> networks;
  std::deque<IgraphNetwork> peers;
  for (int curve = 0; curve < curves; ++curve) {
    for (const std::int64_t size : log_spaced_sizes(10, 100, 5)) {
      networks.push_back(fitted(static_cast<graph::Node>(size), curve));
      peers.emplace_back(networks.back().view());
    }
  }
  double sum = 0;
  double expected = 0;
  graph::Measurements measured;
  const double seconds = best_seconds(5, [&] {
    for (const Network& network : networks) {
      graph::measure_into(measured, network.view(), std::array{Observable::aspl});
      sum += measured.values[0];
    }
  });
  const double peer_seconds = best_seconds(5, [&] {
    for (const IgraphNetwork& peer : peers) expected += peer.path_length();
  });
  print({.name = "small",
         .work = "L of fitted hybrid at six sizes from 10 to 100",
         .value = seconds / curves,
         .baseline = "igraph",
         .baseline_value = peer_seconds / curves,
         .agree = same(sum, expected)});
}

void all_cores() {
  const Network network = grown("dm", {{"c0", 0}, {"alpha", 1}}, 30'000);
  Trials one{network};
  Trials all{.network = network, .threads = allowed_cores()};
  one.run();
  all.run();
  print({.name = "threads",
         .work = fmt::format("L of dm c0=0, 30000 nodes, {} threads", all.threads),
         .value = all.median(),
         .baseline = "one thread",
         .baseline_value = one.median(),
         .agree = one.measured.distance_sum == all.measured.distance_sum});
}

/// A search by levels writes and reads a bit for each pair at each level from 2 up to its distance.
void least_traffic() {
  const Network network = ulysses();
  Trials trials{network};
  trials.run();
  const std::uint64_t pairs = std::uint64_t{network.nodes} * (network.nodes - 1);
  const std::uint64_t bytes = (trials.measured.distance_sum - pairs) / 2 / 8;
  std::vector<graph::Row> before(network.nodes), after(network.nodes);
  const std::size_t sweep = network.nodes * sizeof(graph::Row);
  const double copying = best_seconds(15, [&] {
    for (std::uint64_t left = bytes; left > 0; left -= std::min<std::uint64_t>(left, sweep)) {
      std::memcpy(after.data(), before.data(), std::min<std::uint64_t>(left, sweep));
      before.swap(after);
    }
  });
  print({.name = "traffic",
         .work = "L of Ulysses",
         .value = trials.median(),
         .baseline = fmt::format("copying {} MB", bytes / 1'000'000),
         .baseline_value = copying});
}

/// The whole exact search would take minutes. This times evenly spaced batches, and scales them up.
double exact_seconds_scaled(const Network& network, int threads) {
  constexpr graph::Node stride = 64;
  const auto seconds_with = [&](graph::Node each) {
    return best_seconds(1, [&] {
      graph::Adjacency lists;
      graph::Visit visit;
      graph::list_by_degree(network.view(), lists);
      visit.forget(lists);
      visit.spread(lists, 0);
      graph::search_batches(lists, visit, threads, each);
    });
  };
  const double set_up = seconds_with(network.nodes);
  return set_up + (seconds_with(stride) - set_up) * stride;
}

/// An estimate from sixteen times the sources stands in for the exact L.
void million_nodes() {
  constexpr graph::Node sources = 256;
  constexpr double tolerance = 0.002;
  const Network network = grown("dm", {{"c0", 0}, {"alpha", 1}}, 1'000'000);
  const int threads = allowed_cores();
  graph::Measurements found;
  const auto estimate = [&](graph::Node count, std::uint64_t seed) {
    found = graph::measure(network.view(), std::array{Observable::aspl}, threads,
                           graph::Sampling{count, Random(seed)});
  };
  const auto on_new_thread = [](const auto& work) {
    return std::async(std::launch::async, work).get();
  };
  on_new_thread([&] { estimate(16 * sources, 2); });
  const double reference = found.values[0];
  const double seconds = best_seconds(3, [&] { on_new_thread([&] { estimate(sources, 1); }); });
  const double error = std::abs(found.values[0] / reference - 1);
  const double sem = found.aspl_sem / reference;
  print(
      {.name = "million",
       .work = fmt::format("L of dm c0=0, a million nodes, {} threads; off by {:.3f}%, sem {:.3f}%",
                           threads, 100 * error, 100 * sem),
       .value = seconds,
       .baseline = "exact, scaled up from a 64th of its sources",
       .baseline_value = exact_seconds_scaled(network, threads),
       .floor = 100,
       .target = 1000,
       .agree = error < tolerance && 3 * sem < tolerance});
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  print({.name = "million-memory",
         .work = "their peak memory, all threads together",
         .value = static_cast<double>(usage.ru_maxrss) * 1024 / 1e6,
         .unit = "MB",
         .floor = 1000.0 * threads,
         .at_most = true});
}

void run_ulysses_rows(const auto& wanted) {
  if (!std::filesystem::exists(ulysses_file())) {
    fmt::print(stderr, "skipping Ulysses: no {}; set NETFIT_DATA\n", ulysses_file().string());
    return;
  }
  if (wanted("ulysses")) {
    beside_igraph({.name = "ulysses", .work = "L of Ulysses", .floor = 500, .target = 1000},
                  ulysses());
  }
  if (wanted("traffic")) least_traffic();
}

void run_model_rows(const auto& wanted) {
  if (wanted("hybrid")) {
    beside_igraph({.name = "hybrid",
                   .work = "L of hybrid c0=0.05 alpha=1 mu=0.075",
                   .floor = 500,
                   .target = 1000},
                  grown("hybrid", {{"c0", 0.05}, {"alpha", 1}, {"mu", 0.075}}));
  }
  if (wanted("dm")) {
    beside_igraph({.name = "dm", .work = "L of dm c0=0.01 alpha=0.8", .floor = 400, .target = 800},
                  grown("dm", {{"c0", 0.01}, {"alpha", 0.8}}));
  }
  if (wanted("simon-heaps")) {
    beside_igraph(
        {.name = "simon-heaps", .work = "L of simon-heaps mu=0.075", .floor = 200, .target = 400},
        grown("simon-heaps", {{"mu", 0.075}}));
  }
  if (wanted("fitted")) beside_igraph({.name = "fitted", .work = "L of fitted hybrid"}, fitted());
  if (wanted("near-chain")) {
    beside_igraph({.name = "near-chain", .work = "L of hybrid c0=0 mu=0.002"},
                  grown("hybrid", {{"c0", 0}, {"alpha", 1}, {"mu", 0.002}}));
  }
  if (wanted("clustering")) {
    beside_igraph({.name = "clustering", .work = "Clustering of fitted hybrid"}, fitted(),
                  Observable::clustering);
  }
}

}  // namespace
}  // namespace netfit::bench

int main(int argc, char** argv) try {
  using namespace netfit::bench;
  const auto wanted = [&](std::string_view name) { return chosen(name, argc, argv); };
  fmt::print(stderr, "vector path: {}\n", netfit::graph::vector_path());
  if (wanted("million")) million_nodes();
  run_ulysses_rows(wanted);
  run_model_rows(wanted);
  if (wanted("small")) small_curves();
  if (wanted("threads")) all_cores();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
