#pragma once

#include "methods/intervals/noise.hpp"
#include "methods/numerics/least_squares.hpp"

namespace netfit::methods {

/// What refitting can take out of a change of the residuals.
class Refitting {
 public:
  Refitting() = default;
  /// The coordinates that lie on a bound cannot move.
  Refitting(const ResidualNoise& noise, const Matrix& jacobian, const Vector& position);
  /// What it leaves of the data's rows.
  Vector leave(const ResidualNoise& noise, const Vector& change) const;

 private:
  Matrix jacobian_, influence_;
};

/// The least loss with one coordinate held.
struct ProfilePoint {
  Vector position;
  double loss = infinity;
  /// If the held value were the truth, the loss there would exceed the least one by this, times a
  /// squared standard normal. It is 1 under the poisson loss.
  double scale = 0;
  Refitting refitting;  ///< of the other coordinates
};

/// An interval is the values that a test would not reject. Were a value the truth, only the noise
/// along the way from its residuals to the best ones could have made the loss rise, so that noise
/// sets the scale, less what refitting the others would have absorbed. Along a curved valley it
/// changes severalfold, and a standard error taken at the best point would trust an estimate most
/// when it has strayed to where that is small.
struct Profile {
  LeastSquares problem;
  const ResidualNoise& noise;
  const Vector& best;  ///< the residuals at the optimum
  Index coordinate;
  /// Of the variance from the data, for that of the simulation.
  double inflation = 1;
  /// The scale beside the best point, where the residuals have not yet moved.
  double first_scale = 0;

  /// From `near`, with the coordinate already at its value.
  ProfilePoint at(const Vector& near) const;
  /// Where, on one side of `origin`, the loss has risen by `quantile` squared scales; or else the
  /// bound. `first_step` is a guess at the way there.
  ProfilePoint end(const ProfilePoint& origin, double quantile, const Vector& first_step) const;
};

/// The variance of the noise along a change of the residuals; NaN if there is no change.
double variance_along(const ResidualNoise& noise, const Vector& change,
                      const Refitting& refitting = {});
/// Of its logarithm, by the change.
Vector variance_gradient(const ResidualNoise& noise, const Vector& change,
                         const Refitting& refitting);

}  // namespace netfit::methods
