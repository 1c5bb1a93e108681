#pragma once

#include <cstddef>
#include <vector>

namespace netfit::fit {

using Vector = std::vector<double>;

/// Small dense matrices. Eigen does the work, behind this header so that only one file compiles it.
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), cells_(rows * columns) {}
  static Matrix from_rows(const std::vector<Vector>& rows);
  static Matrix diagonal(const Vector& values);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  double& operator()(std::size_t row, std::size_t column) {
    return cells_[row * columns_ + column];
  }
  double operator()(std::size_t row, std::size_t column) const {
    return cells_[row * columns_ + column];
  }
  double* data() { return cells_.data(); }
  const double* data() const { return cells_.data(); }

  Vector column(std::size_t index) const;
  Matrix transposed() const;
  double trace() const;

 private:
  std::size_t rows_ = 0, columns_ = 0;
  Vector cells_;
};

Matrix operator*(const Matrix& left, const Matrix& right);
Vector operator*(const Matrix& left, const Vector& right);
Matrix operator*(double factor, const Matrix& matrix);
Matrix operator+(const Matrix& left, const Matrix& right);

/// a + factor * b.
Vector displaced(Vector a, double factor, const Vector& b);
double dot(const Vector& a, const Vector& b);
double norm(const Vector& a);
double distance(const Vector& a, const Vector& b);

/// The covariance of `map` times a vector of covariance `covariance`.
Matrix propagated(const Matrix& map, const Matrix& covariance);
/// The sum of the outer products of the rows, each less their mean.
Matrix scatter(std::vector<Vector> rows);
std::vector<Vector> centred(std::vector<Vector> rows);

/// How much a matrix stretches each of some orthonormal directions, which span its domain.
struct Stretch {
  Vector gains;       ///< falling
  Matrix directions;  ///< as columns
};
Stretch principal_stretch(const Matrix& matrix);

/// Directions whose gain is below this share of the largest count as having none.
inline constexpr double negligible_gain = 1e-8;
Matrix pseudo_inverse(const Matrix& matrix);

}  // namespace netfit::fit
