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

}  // namespace netfit::data
