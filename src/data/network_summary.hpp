#pragma once

#include <span>

#include "core/table.hpp"
#include "graph/observables.hpp"

namespace netfit::data {

/// Appends a row: `nodes`, `edges` and the observables; `distance_sum` and `unreachable_pairs`
/// follow `aspl`. With `sampling` a last column is `aspl_sem`, and what only a search from every
/// node can give is missing: `diameter`, and `distance_sum` unless L came out exact.
void add_network_summary(Table& table, graph::NetworkView network,
                         std::span<const graph::Observable> observables, int threads,
                         const std::optional<graph::Sampling>& sampling = {});

/// `n,degree,fraction`.
Table degree_table(graph::NetworkView network);

/// `aspl` and `edges`, then the others in `list`; or `degrees` alone, which is another table.
std::vector<graph::Observable> chosen_observables(const std::string& list);
bool only_degrees(const std::vector<graph::Observable>& observables);

/// The options of `measure graph`, as the user spelt them.
struct SummaryOptions {
  std::optional<std::string> observe, threads, sources, seed;
  bool estimate = false;
};

class NetworkSummary {
 public:
  /// Throws InputError, before any network is read.
  explicit NetworkSummary(const SummaryOptions& given);
  /// One row, or the table of degrees.
  Table of(graph::NetworkView network) const;

 private:
  std::vector<graph::Observable> observables_;
  int threads_;
  std::optional<graph::Sampling> sampling_;
};

}  // namespace netfit::data
