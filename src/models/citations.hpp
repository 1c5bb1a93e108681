#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "core/random.hpp"
#include "models/model.hpp"

namespace netfit::models {

/// Fractions of all papers, by the model's own notion of live (the uncited can be alive).
struct BinnedPapers {
  std::vector<double> live;
  std::vector<double> dead;
};

/// The `observed_` figures count uncited papers as dead, as data must.
struct Moments {
  double live_fraction, mean_live, mean_dead, mean;
  double observed_live_fraction, observed_mean_live, observed_mean_dead;

  static constexpr std::array<std::string_view, 7> names{
      "live_fraction",          "mean_live",          "mean_dead",         "mean",
      "observed_live_fraction", "observed_mean_live", "observed_mean_dead"};
  std::array<double, 7> values() const {
    return {live_fraction,          mean_live,          mean_dead,         mean,
            observed_live_fraction, observed_mean_live, observed_mean_dead};
  }
};

/// An analytic citation model summed over bins: bin i holds bounds[i] <= k < bounds[i+1], and
/// bounds[0] is 0. Reuses the memory of `out`, since sweeps call this millions of times.
void solve_bins(const Model& model, Values values, std::span<const std::int64_t> bounds,
                BinnedPapers& out);

/// With the infinite tail accounted for. An infinite mean is infinity; that of no papers is NaN.
Moments solve_moments(const Model& model, Values values);

/// Both of the above, for little more than the bins cost. The moments agree to about 1e-11.
Moments solve_bins_and_moments(const Model& model, Values values,
                               std::span<const std::int64_t> bounds, BinnedPapers& out);

/// The number of papers with each number of citations in one simulated network.
struct Census {
  std::vector<std::int64_t> live;
  std::vector<std::int64_t> dead;  ///< as long as `live`

  Moments moments() const;
  /// Papers beyond the last bound count towards the whole but lie in no bin.
  BinnedPapers binned(std::span<const std::int64_t> bounds) const;
};

/// One replicate of a stochastic citation model, counted at each of the rising `sizes` (papers).
std::vector<Census> simulate_citations(const Model& model, Values values, Random random,
                                       std::span<const std::int64_t> sizes);

/// Papers are numbered from 0 as they appear, so the citing paper's number is also the time.
struct Citation {
  std::uint32_t citing;
  std::uint32_t cited;
  auto operator<=>(const Citation&) const = default;
};

/// The citations, in order of time, of the very network that simulate_citations() counts at `size`
/// with the same stream.
std::vector<Citation> citation_network(const Model& model, Values values, Random random,
                                       std::int64_t size);

}  // namespace netfit::models
