#pragma once

#include <cstdint>
#include <span>

#include "models/citations.hpp"
#include "models/rates.hpp"

namespace netfit::models {

/// Whether sum_stretches() is exact and quick for these rates, in bins that end at `end`.
inline bool suits_stretches(const Rates& rates, std::int64_t end) {
  // The live papers come from a difference, which loses a digit for each one that the rates have.
  constexpr double most_rate = 1e4, most_slope = 10;
  constexpr std::int64_t last_end = 20'000;
  return rates.gamma == 1 && rates.base <= most_rate && rates.death <= most_rate &&
         rates.slope <= most_slope && end <= last_end;
}

/// Adds the papers of each bin to `out`, as solve_bins() defines them.
void sum_stretches(const Rates& rates, std::span<const std::int64_t> bounds, BinnedPapers& out);

}  // namespace netfit::models
