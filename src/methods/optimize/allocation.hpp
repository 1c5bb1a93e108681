#pragma once

#include "methods/numerics/emulator.hpp"
#include "methods/optimize/predictor.hpp"

namespace netfit::methods {

/// What a stage asks of one point: the rms relative error of its predictions, unless that would
/// cost more than so many guessed microseconds.
struct Precision {
  double error, microseconds;
};

namespace precision {
inline constexpr Precision screen{0.07, 1'500};
inline constexpr Precision scan{0.035, 8'000};
inline constexpr Precision refine{0.025, 15'000};
inline constexpr Precision survey{0.014, 50'000};
inline constexpr Precision pilot{0.01, 100'000};
inline constexpr Precision verdict{0.003, 3'000'000};
}  // namespace precision

/// Puts replicates where the noise is. For a given total variance the cheapest choice gives each
/// size a number in proportion to its scatter over the root of its cost (Neyman's allocation), so
/// many small networks are grown and few large ones.
class Allocation {
 public:
  /// From the scatter that word networks usually have.
  Allocation(const Objective& objective, const Numbers& values);
  /// From the scatter that it measures at the point.
  static Allocation measured(const Predictor& predictor, const Numbers& values);

  /// These two need a measured allocation. For another point, with the scatter of these samples.
  Allocation moved(const Numbers& values, const std::vector<const Sample*>& near) const;
  /// Weighs each residual's variance by how much it matters. Returns the root of the weighted
  /// variance that one microsecond would leave, in proportion to which time is best shared.
  double weigh(const Vector& importance);

  /// A place that deserves a share of a replicate gets one if that share is above `threshold`.
  Sampling sampling(Stream stream, Precision precision, double threshold = 0) const;
  /// The guessed microseconds that sampling() means to spend, at an effort of 1.
  double budget(Precision precision) const;
  /// A sampling of the sizes up to `largest` alone.
  Sampling up_to(double largest, Stream stream, Precision precision) const;
  /// For the figures that a fit reports.
  Sampling verdict() const;

  /// The largest size whose networks are cheap.
  double cheap_size() const;
  double microseconds(const Sampling& sampling) const;
  /// These two need a measured allocation. The sum of squares that simulation adds to a loss.
  double noise(const Sampling& sampling) const;
  const ResidualScatter& scatter() const { return residuals_; }

 private:
  double price() const;
  void learn(const std::vector<const Sample*>& samples, double known_freedom);

  const Objective* objective_;
  Numbers scatter_;  ///< of one replicate, relative, for each place
  Numbers costs_;
  Numbers values_;
  /// For each place that is measured at all: enough replicates for their mean not to vanish.
  Counts fewest_;
  double squared_reach_ = 0;  ///< of the residuals, if every prediction changed by its own size
  ResidualScatter residuals_;
};

}  // namespace netfit::methods
