#pragma once

#include "models/rates.hpp"

namespace netfit::models {

/// The sums over all k >= 1, where `cited` is the share of papers that reach k = 1. A sum that
/// diverges is infinite.
PaperSums sum_cited_papers(const Rates& rates, double cited);

}  // namespace netfit::models
