#pragma once

#include "methods/numerics/linear_algebra.hpp"

namespace netfit::methods {

/// Least squares on independent rows of terms. The first ones, a plane, are fitted freely; the
/// others are shrunk as far as the evidence says.
class Regression {
 public:
  Regression(Matrix terms, Index plane);

  /// Begins on a response whose noise has about this variance.
  void start(Vector response, double variance);
  /// Takes from the response those multiples of the controls that leave least noise, and returns
  /// them.
  Vector subtract(const Matrix& controls);

  const Vector& response() const { return response_; }
  /// The share of its variance that the controls have left.
  double share_left() const { return share_left_; }
  /// The coefficients of any numbers, with the shrinkage that suits the response.
  Vector solve(const Vector& numbers) const;
  /// What the fit leaves of the response, scaled to stand for the noise in its coefficients.
  Vector noise() const;

 private:
  void adapt();
  Matrix misses(const Matrix& columns) const;
  double freedom() const { return static_cast<double>(terms_.rows() - to_plane_.rows()); }
  double spare_freedom() const;

  Matrix terms_, to_plane_, in_plane_, turned_;
  Svd svd_;
  Vector response_, factors_;
  double variance_ = 0, share_left_ = 1;
  double used_by_controls_ = 0;  ///< degrees of freedom
};

}  // namespace netfit::methods
