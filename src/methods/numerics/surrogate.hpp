#pragma once

#include <optional>

#include "core/random.hpp"
#include "methods/numerics/least_squares.hpp"

namespace netfit::methods {

/// An ellipsoid in the unit cube: the points centre + axes * z with |z| <= 1.
class Region {
 public:
  Region() = default;
  /// `directions` are orthonormal columns.
  Region(Vector centre, const Matrix& directions, const Vector& lengths);
  static Region ball(const Vector& centre, double radius);

  const Vector& centre() const { return centre_; }
  Vector local(const Vector& position) const;
  /// Two random points within the cube, opposite each other where the cube allows.
  std::pair<Vector, Vector> draw_pair(Random& random) const;

 private:
  Vector draw(Random& random) const;

  Vector centre_;
  Matrix axes_, inverse_;
};

struct Sample {
  Vector position;
  Vector residuals;
  double weight = 1;  ///< inversely as its variance
  /// Samples that share random numbers share a group.
  std::size_t group = 0;
};

/// A quadratic in each residual, regressed on noisy samples. It averages the noise of all of them,
/// which no comparison of single points can.
class QuadraticSurrogate {
 public:
  /// Nothing if the samples are too few.
  static std::optional<QuadraticSurrogate> regress(const Region& region,
                                                   const std::vector<Sample>& samples);
  static Index terms(Index dimensions) { return (dimensions + 1) * (dimensions + 2) / 2; }

  const Region& region() const { return region_; }
  Vector residuals(const Vector& position) const;
  Matrix jacobian(const Vector& position) const;
  /// The samples' weighted squared distance from the surrogate, for each degree of freedom.
  double roughness() const { return roughness_; }

  /// The least squares of residuals + `shift`, held to about `radius` times the region.
  LeastSquares least_squares(double radius, const Vector& shift = {}) const;

 private:
  Region region_;
  Matrix coefficients_;  ///< a row for each residual
  double roughness_ = 0;
};

}  // namespace netfit::methods
