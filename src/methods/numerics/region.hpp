#pragma once

#include "core/random.hpp"
#include "methods/numerics/linear_algebra.hpp"

namespace netfit::methods {

/// An ellipsoid in the unit cube: the points centre + axes * z with |z| <= 1.
class Region {
 public:
  Region() = default;
  Region(Vector centre, Matrix axes);
  static Region ball(const Vector& centre, double radius);

  const Vector& centre() const { return centre_; }
  const Matrix& axes() const { return axes_; }
  /// The z of a position.
  Vector local(const Vector& position) const { return inverse_ * (position - centre_); }
  /// About the same centre, and large enough for this share of the other's axes too.
  Region widened(const Region& other, double share) const;
  /// A random point within the cube.
  Vector draw(Random& random) const;
  /// Two of them, opposite each other where the cube allows.
  std::pair<Vector, Vector> draw_pair(Random& random) const;

 private:
  Vector centre_;
  Matrix axes_, inverse_;
};

}  // namespace netfit::methods
