#pragma once

#include "methods/intervals/uncertainty.hpp"

namespace netfit::methods {

struct ProfilePoint {
  std::size_t parameter = 0;
  double value = 0;
  double loss = 0;       ///< the least with that parameter held
  double threshold = 0;  ///< the loss at the ends of the 95% interval
};

struct Resampling {
  std::vector<Step> bootstrap;  ///< with an infinite loss where the refit failed
  std::map<std::size_t, Interval> bootstrap_intervals;
  std::vector<ProfilePoint> profiles;
};

/// The bootstrap and the profiles that the study asks for, within the winning combination. An
/// analytic model is refitted on the workers. A simulated one is refitted on a surrogate that the
/// workers survey over the whole uncertain region, and each point of a profile is then simulated.
Resampling resample(const Predictor& predictor, const Search& search,
                    const Uncertainty& uncertainty);

inline constexpr std::size_t profile_points = 15;

}  // namespace netfit::methods
