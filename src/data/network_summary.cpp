#include "data/network_summary.hpp"

#include <algorithm>
#include <array>

#include "core/cores.hpp"
#include "core/error.hpp"
#include "core/numbers.hpp"

namespace netfit::data {
namespace {

std::optional<graph::Sampling> chosen_sampling(const SummaryOptions& given) {
  constexpr std::int64_t largest_seed = std::int64_t{1} << 53;
  if (!given.estimate) return {};
  const auto sources = require_count(
      "--sources", given.sources.value_or(std::to_string(graph::Sampling::usual_sources)),
      graph::Sampling::fewest_sources, graph::Sampling::most_sources);
  const auto seed = require_count("--seed", given.seed.value_or("1"), 0, largest_seed);
  return graph::Sampling{static_cast<graph::Node>(sources), Random(seed)};
}

}  // namespace

void add_network_summary(Table& table, graph::NetworkView network,
                         std::span<const graph::Observable> observables, int threads,
                         const std::optional<graph::Sampling>& sampling) {
  const auto left_out = [&](graph::Observable observable) {
    return sampling && observable == graph::Observable::diameter;
  };
  std::vector<graph::Observable> wanted(observables.begin(), observables.end());
  std::ranges::replace_if(wanted, left_out, graph::Observable::edges);
  const auto measured = graph::measure(network, wanted, threads, sampling);
  table.add_count("nodes", network.nodes);
  table.add_count("edges", std::ssize(network.edges));
  for (std::size_t i = 0; i < observables.size(); ++i) {
    if (observables[i] == graph::Observable::edges) continue;
    table.add_number(graph::name_of(observables[i]),
                     left_out(observables[i]) ? not_a_number : measured.values[i]);
    if (observables[i] != graph::Observable::aspl) continue;
    table.add_text("distance_sum", measured.estimated ? "nan" : graph::distance_sum_text(measured));
    table.add_count("unreachable_pairs", static_cast<std::int64_t>(measured.unreachable_pairs));
  }
  if (sampling) table.add_number("aspl_sem", measured.aspl_sem);
}

Table degree_table(graph::NetworkView network) {
  const auto counts = graph::measure(network, std::array{graph::Observable::degrees}).degree_counts;
  Table table;
  for (std::int64_t degree = 0; degree < std::ssize(counts); ++degree) {
    if (counts[degree] == 0) continue;
    table.add_count("n", network.nodes);
    table.add_count("degree", degree);
    table.add_number("fraction", static_cast<double>(counts[degree]) / network.nodes);
  }
  return table;
}

std::vector<graph::Observable> chosen_observables(const std::string& list) {
  auto asked = graph::parse_observables(list);
  if (only_degrees(asked)) return asked;
  if (std::ranges::count(asked, graph::Observable::degrees) > 0) {
    throw InputError("the degrees are a table of their own; give --observe degrees alone");
  }
  return graph::parse_observables("aspl,edges," + list);
}

bool only_degrees(const std::vector<graph::Observable>& observables) {
  return observables == std::vector{graph::Observable::degrees};
}

NetworkSummary::NetworkSummary(const SummaryOptions& given)
    : observables_(chosen_observables(given.observe.value_or("all"))),
      threads_(thread_count(given.threads)),
      sampling_(chosen_sampling(given)) {}

Table NetworkSummary::of(graph::NetworkView network) const {
  if (only_degrees(observables_)) return degree_table(network);
  Table table;
  add_network_summary(table, network, observables_, threads_, sampling_);
  return table;
}

}  // namespace netfit::data
