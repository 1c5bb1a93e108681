#pragma once

#include <Eigen/Core>
#include <vector>

namespace netfit::methods {

using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;
using Eigen::Index;

inline Vector vector_of(const auto& numbers) {
  return Eigen::Map<const Vector>(std::data(numbers), std::ssize(numbers));
}
Matrix from_rows(const std::vector<Vector>& rows);

/// How much a matrix stretches each of some orthonormal directions, which span its domain.
struct Svd {
  Vector singular_values;  ///< falling
  Matrix directions;       ///< as columns
};
Svd svd_of(const Matrix& matrix);

/// Singular values below this share of the largest count as zero.
inline constexpr double negligible_singular_value = 1e-8;
Matrix pseudo_inverse(const Matrix& matrix);

/// The factors that give each column the length 1, unless it is zero.
Vector column_scales(const Matrix& matrix);
/// For columns of unlike units: none counts as zero merely for being short.
Matrix scaled_pseudo_inverse(const Matrix& matrix);

// Searches move in the unit cube.
inline Vector clamped_to_cube(const Vector& position) { return position.cwiseMax(0).cwiseMin(1); }
inline bool in_cube(const Vector& position) { return position == clamped_to_cube(position); }

}  // namespace netfit::methods
