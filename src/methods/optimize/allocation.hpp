#pragma once

#include "methods/optimize/predictor.hpp"

namespace netfit::methods {

/// The simulation noise that each stage accepts, as the rms relative error of its predictions.
namespace precision {
inline constexpr double scan = 0.035;
inline constexpr double pilot = 0.01;
inline constexpr double polish = 0.025;
inline constexpr double refine[] = {0.023, 0.014};
inline constexpr double ranking = 0.005;
inline constexpr double profile = 0.007;
inline constexpr double verdict = 0.003;
}  // namespace precision

/// Puts replicates where the noise is. For a given total variance the cheapest choice gives each
/// size a number in proportion to its scatter over the root of its cost (Neyman's allocation), so
/// many small networks are grown and few large ones.
class Allocation {
 public:
  /// From the scatter that word networks usually have.
  Allocation(const Objective& objective, const Numbers& values);
  /// From the scatter measured at a point.
  Allocation(const Objective& objective, const Evaluation& pilot);

  Sampling sampling(Stream stream, double precision) const;
  /// For the figures that a fit reports.
  Sampling verdict() const;

 private:
  const Objective* objective_;
  Numbers scatter_;  ///< of one replicate, relative, for each size
  Numbers costs_;
};

}  // namespace netfit::methods
