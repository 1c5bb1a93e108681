#pragma once

#include <cstdint>
#include <span>

#include "models/citations/rates.hpp"
#include "models/citations/solution.hpp"

namespace netfit::models {

/// For gamma = 1: adds the papers of each bin to `out`, as solve_bins() defines them, and returns
/// the front at the last bound.
Front sum_stretches(const Rates& rates, std::span<const std::int64_t> bounds, BinnedPapers& out);

}  // namespace netfit::models
