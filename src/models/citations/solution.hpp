#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "models/citations/rates.hpp"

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
void solve_bins(const Rates& rates, Bounds bounds, BinnedPapers& out);

/// With the infinite tail accounted for. An infinite mean is infinity; that of no papers is NaN.
Moments solve_moments(const Rates& rates);

/// Both of the above, for little more than the bins cost. The moments agree to about 1e-11.
Moments solve_bins_and_moments(const Rates& rates, Bounds bounds, BinnedPapers& out);

Moments moments_of(const PaperSums& uncited, const PaperSums& cited);

}  // namespace netfit::models
