#include "methods/numerics/linear_algebra.hpp"

#include <Eigen/SVD>

namespace netfit::methods {

Matrix from_rows(const std::vector<Vector>& rows) {
  Matrix matrix(std::ssize(rows), rows.empty() ? 0 : rows.front().size());
  for (Index i = 0; i < matrix.rows(); ++i) matrix.row(i) = rows[i];
  return matrix;
}

Svd svd_of(const Matrix& matrix) {
  if (matrix.cols() == 0) return {};
  const Eigen::JacobiSVD<Matrix> svd(matrix, Eigen::ComputeFullV);
  Vector values = Vector::Zero(matrix.cols());
  values.head(svd.singularValues().size()) = svd.singularValues();
  return {values, svd.matrixV()};
}

Matrix pseudo_inverse(const Matrix& matrix) {
  if (matrix.cols() == 0) return {0, matrix.rows()};
  const Eigen::JacobiSVD<Matrix> svd(matrix, Eigen::ComputeThinU | Eigen::ComputeThinV);
  const auto values = svd.singularValues().array();
  const Vector inverses = (values > negligible_singular_value * values[0]).select(1 / values, 0);
  return svd.matrixV() * inverses.asDiagonal() * svd.matrixU().transpose();
}

Vector column_scales(const Matrix& matrix) {
  const Eigen::ArrayXd lengths = matrix.colwise().norm();
  return (lengths > 0).select(1 / lengths, 1);
}

Matrix scaled_pseudo_inverse(const Matrix& matrix) {
  const Vector scales = column_scales(matrix);
  return scales.asDiagonal() * pseudo_inverse(matrix * scales.asDiagonal());
}

}  // namespace netfit::methods
