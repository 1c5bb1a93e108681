#include "data/network_summary.hpp"

#include <algorithm>
#include <array>

#include "core/numbers.hpp"

namespace netfit::data {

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

}  // namespace netfit::data
