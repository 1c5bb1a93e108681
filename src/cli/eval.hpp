#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cli/model_point.hpp"
#include "core/sizes.hpp"
#include "core/table.hpp"
#include "graph/observables.hpp"

namespace netfit::cli::modelling {

/// What `eval` was asked for, checked against the model.
struct Evaluation {
  Point point;

  // Citation models. With `k_max` the table has a row for each k, and otherwise one for the point.
  std::optional<std::int64_t> k_max;
  bool moments = false, roots = false, ratio = false, two_power_law = false;

  // Models that are grown to given sizes.
  Sizes sizes;
  std::vector<graph::Observable> observe;
  std::int64_t replicates = 1;
  bool each = false;
  int threads = 1;
};

/// An analytic citation model.
void write_solved(const Evaluation& evaluation, const TableSink& sink);

/// A word model or a simulated citation model.
void write_grown(const Evaluation& evaluation, const TableSink& sink);

}  // namespace netfit::cli::modelling
