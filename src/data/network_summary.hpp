#pragma once

#include <span>

#include "core/table.hpp"
#include "graph/observables.hpp"

namespace netfit::data {

/// Appends a row: `nodes`, `edges` and the observables; `distance_sum` and `unreachable_pairs`
/// follow `aspl`.
void add_network_summary(Table& table, graph::NetworkView network,
                         std::span<const graph::Observable> observables, int threads);

/// `n,degree,fraction`.
Table degree_table(graph::NetworkView network);

}  // namespace netfit::data
