#pragma once

#include <optional>

#include "models/citations/rates.hpp"

namespace netfit::models {

/// The sums over all k >= 1, where `cited` is the share of papers that reach k = 1. A sum that
/// diverges is infinite.
PaperSums sum_cited_papers(const Rates& rates, double cited);

/// The same for gamma = 1, from the `live` and `dead` papers with 1 <= k < front.k. Nothing where
/// that would be slow or lose digits.
std::optional<PaperSums> complete_cited_papers(const Rates& rates, double live, double dead,
                                               Front front);

}  // namespace netfit::models
