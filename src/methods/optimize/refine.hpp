#pragma once

#include "methods/optimize/allocation.hpp"
#include "methods/optimize/start.hpp"

namespace netfit::methods {

/// Closes in on the optimum of a simulated model, where the losses of single points differ by less
/// than their noise. Each round evaluates a few dozen points of a region at once, regresses a
/// surrogate on them, and moves the region to the surrogate's least squares. The region is
/// stretched along the valley, and each level of precision grows more replicates.
class Refiner {
 public:
  /// `number` tells this start's random streams from those of the others.
  Refiner(const Predictor& predictor, Start& start, std::size_t number);

  /// Rounds at one of precision::refine, until the optimum lies within the region. Sets the
  /// start's status, which is `converged` only after the last level.
  void settle(std::size_t level);

  /// The loss at the start's position, by the surrogate.
  double loss() const { return loss_; }

 private:
  void sample_region(std::size_t level);
  std::vector<Sample> nearby_samples() const;
  bool advance(std::size_t level);
  void reshape(const QuadraticSurrogate& surrogate);
  void measure_simulation_covariance(const std::vector<Sample>& samples);

  const Predictor& predictor_;
  Start& start_;
  std::size_t number_;
  Allocation allocation_;
  Region region_;
  /// Shrinks the region where a quadratic does not describe it.
  double trust_ = 1;
  /// Failing points have shrunk the region. Until it has grown back, noise could pass for an
  /// optimum.
  bool blocked_ = false;
  std::size_t rounds_ = 0;
  std::size_t groups_ = 0;
  std::vector<Sample> samples_;
  /// The simulation noise of a sample of weight one, as a sum of squares.
  double unit_noise_ = 0;
  double loss_ = infinity;
};

/// The pairs of points that a surrogate in so many dimensions is regressed on.
std::size_t design_pairs(Index dimensions);

/// Evaluates pairs of points of a region, each pair on random numbers of its own: sharing them
/// within a pair sharpens the slopes, and changing them between pairs averages the level.
std::vector<std::pair<Sample, Evaluation>> sample_pairs(const Predictor& predictor,
                                                        std::size_t combination,
                                                        const Region& region, Sampling sampling,
                                                        std::size_t pairs);

}  // namespace netfit::methods
