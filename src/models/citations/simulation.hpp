#pragma once

#include "models/citations/rates.hpp"

// Each function takes Rates or OwnRates.

namespace netfit::models {

/// The number of papers with each number of citations in one simulated network.
struct Census {
  std::vector<std::int64_t> live;
  std::vector<std::int64_t> dead;  ///< as long as `live`
};

/// One replicate, counted at each of the rising `sizes` (papers).
template <class AnyRates>
std::vector<Census> simulate_citations(const AnyRates& rates, Random random,
                                       std::span<const double> sizes);

/// The citations, in order of time, of the very network that simulate_citations() counts at `size`
/// with the same stream. Papers are numbered from 0 as they appear.
template <class AnyRates>
std::vector<graph::Edge> citation_network(const AnyRates& rates, Random random, std::int64_t size);

/// From the stationary mean, with each paper's citations capped at the number of papers.
template <class AnyRates>
Cost simulation_cost(const AnyRates& rates, double papers);

}  // namespace netfit::models
