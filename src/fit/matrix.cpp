#include "fit/matrix.hpp"

#include <Eigen/SVD>
#include <algorithm>
#include <cmath>
#include <numeric>

namespace netfit::fit {
namespace {

using Dense = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Decomposition = Eigen::JacobiSVD<Eigen::MatrixXd>;

Eigen::Map<const Dense> view(const Matrix& matrix) {
  return {matrix.data(), static_cast<Eigen::Index>(matrix.rows()),
          static_cast<Eigen::Index>(matrix.columns())};
}

template <class Expression>
Matrix evaluated(const Expression& expression) {
  Matrix matrix(expression.rows(), expression.cols());
  Eigen::Map<Dense>(matrix.data(), expression.rows(), expression.cols()) = expression;
  return matrix;
}

}  // namespace

Matrix Matrix::from_rows(const std::vector<Vector>& rows) {
  Matrix matrix(rows.size(), rows.empty() ? 0 : rows.front().size());
  auto* next = matrix.data();
  for (const auto& row : rows) next = std::copy(row.begin(), row.end(), next);
  return matrix;
}

Matrix Matrix::diagonal(const Vector& values) {
  Matrix matrix(values.size(), values.size());
  for (std::size_t i = 0; i < values.size(); ++i) matrix(i, i) = values[i];
  return matrix;
}

Vector Matrix::column(std::size_t index) const {
  Vector cells(rows_);
  for (std::size_t row = 0; row < rows_; ++row) cells[row] = (*this)(row, index);
  return cells;
}

Matrix Matrix::transposed() const { return evaluated(view(*this).transpose()); }
double Matrix::trace() const { return view(*this).trace(); }

// Eigen's blocked product would order its sums by the cache sizes of the machine.
Matrix operator*(const Matrix& left, const Matrix& right) {
  return evaluated(view(left).lazyProduct(view(right)));
}

Vector operator*(const Matrix& left, const Vector& right) {
  Vector product(left.rows());
  for (std::size_t row = 0; row < left.rows(); ++row) {
    product[row] =
        std::inner_product(right.begin(), right.end(), left.data() + row * left.columns(), 0.0);
  }
  return product;
}

Matrix operator*(double factor, const Matrix& matrix) { return evaluated(factor * view(matrix)); }
Matrix operator+(const Matrix& left, const Matrix& right) {
  return evaluated(view(left) + view(right));
}

Vector displaced(Vector a, double factor, const Vector& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += factor * b[i];
  return a;
}

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}
double norm(const Vector& a) { return std::sqrt(dot(a, a)); }
double distance(const Vector& a, const Vector& b) { return norm(displaced(a, -1, b)); }

Matrix propagated(const Matrix& map, const Matrix& covariance) {
  return map * covariance * map.transposed();
}

std::vector<Vector> centred(std::vector<Vector> rows) {
  Vector mean(rows.front().size());
  for (const auto& row : rows) mean = displaced(mean, 1 / static_cast<double>(rows.size()), row);
  for (auto& row : rows) row = displaced(row, -1, mean);
  return rows;
}

Matrix scatter(std::vector<Vector> rows) {
  const Matrix offsets = Matrix::from_rows(centred(std::move(rows)));
  return offsets.transposed() * offsets;
}

Stretch principal_stretch(const Matrix& matrix) {
  if (matrix.columns() == 0) return {};
  const Decomposition svd(view(matrix), Eigen::ComputeFullV);
  Vector gains(svd.singularValues().begin(), svd.singularValues().end());
  gains.resize(matrix.columns());
  return {gains, evaluated(svd.matrixV())};
}

Matrix pseudo_inverse(const Matrix& matrix) {
  if (matrix.columns() == 0) return {0, matrix.rows()};
  const Decomposition svd(view(matrix), Eigen::ComputeThinU | Eigen::ComputeThinV);
  Vector inverses(svd.singularValues().begin(), svd.singularValues().end());
  const double floor = negligible_gain * inverses.front();
  for (double& gain : inverses) gain = gain > floor ? 1 / gain : 0;
  return evaluated(svd.matrixV()) * Matrix::diagonal(inverses) *
         evaluated(svd.matrixU()).transposed();
}

}  // namespace netfit::fit
