#pragma once

#include "methods/intervals/noise.hpp"
#include "methods/numerics/least_squares.hpp"

namespace netfit::methods {

/// The least loss with one coordinate held.
struct ProfilePoint {
  Vector position;
  double loss = infinity;
  /// If the held value were the truth, the loss there would exceed the least one by this, times a
  /// squared standard normal. It is 1 under the poisson loss.
  double scale = 0;
};

/// An interval is the values that a test would not reject, and the test is made where the value is:
/// along a curved valley the standard error changes severalfold, so one taken at the best point
/// would trust an estimate most when it has strayed to where that is small.
struct Profile {
  LeastSquares problem;
  const ResidualNoise& noise;
  Index coordinate;
  /// Of the variance from the data, for that of the simulation.
  double inflation = 1;

  /// From `near`, with the coordinate already at its value.
  ProfilePoint at(const Vector& near) const;
  double scale_at(const Matrix& jacobian) const;
  /// Where, on one side of `origin`, the loss has risen above `least` by `quantile` squared scales;
  /// or else the bound. `first_step` is a guess at the way there.
  ProfilePoint end(const ProfilePoint& origin, double least, double quantile,
                   const Vector& first_step) const;
};

}  // namespace netfit::methods
