#include "methods/intervals/noise.hpp"

#include <boost/math/distributions/fisher_f.hpp>

namespace netfit::methods {
namespace {

constexpr double endless_freedom = 1e7;

}  // namespace

Matrix ResidualNoise::covariance(const Matrix& weights) const {
  const Matrix apart = own.asDiagonal() * weights, together = common.transpose() * weights;
  return apart.transpose() * apart + together.transpose() * together;
}

double ResidualNoise::freedom_of(const Vector& weights) const {
  const Vector shares =
      weights.cwiseAbs2().cwiseProduct(own.cwiseAbs2() + common.rowwise().squaredNorm());
  return std::fmin(shares.sum() / shares.cwiseQuotient(freedom).sum(), endless_freedom);
}

Vector ResidualNoise::draw(Random& random) const {
  Vector normals(own.size() + common.cols());
  for (double& normal : normals) normal = random.normal();
  return own.cwiseProduct(normals.head(own.size())) + common * normals.tail(common.cols());
}

ResidualNoise stacked(const std::vector<ResidualNoise>& noises) {
  Index rows = 0, columns = 0;
  for (const ResidualNoise& noise : noises) {
    rows += noise.own.size();
    columns += noise.common.cols();
  }
  ResidualNoise all{Vector(rows), Matrix::Zero(rows, columns), Vector(rows)};
  rows = columns = 0;
  for (const ResidualNoise& noise : noises) {
    const Index count = noise.own.size();
    all.own.segment(rows, count) = noise.own;
    all.freedom.segment(rows, count) = noise.freedom;
    all.common.block(rows, columns, count, noise.common.cols()) = noise.common;
    rows += count;
    columns += noise.common.cols();
  }
  return all;
}

/// What the fit cannot absorb of the noise is a weighted sum of squared normals, which a scaled
/// chi-square with the same mean and variance stands in for (Satterthwaite).
Misfit judge_misfit(const ResidualNoise& noise, const Matrix& jacobian, const Evaluation& best) {
  if (!noise.measures_misfit || jacobian.rows() <= jacobian.cols()) return {};
  const Matrix influence = scaled_pseudo_inverse(jacobian);
  const Vector variances = noise.own.cwiseAbs2();
  const Vector leverage = jacobian.cwiseProduct(influence.transpose()).rowwise().sum();
  const Matrix absorbed = influence * variances.asDiagonal() * jacobian;
  const Matrix left = noise.common - jacobian * (influence * noise.common);
  const double mean = variances.sum() - variances.dot(leverage) + left.squaredNorm();
  const double squares = variances.squaredNorm() - 2 * variances.cwiseAbs2().dot(leverage) +
                         (absorbed * absorbed).trace() +
                         2 * variances.dot(left.rowwise().squaredNorm()) +
                         (left.transpose() * left).squaredNorm();
  const double freedom = mean * mean / squares;
  if (!std::isfinite(freedom) || freedom <= 0) return {};
  const boost::math::fisher_f ratio(
      freedom,
      std::min(endless_freedom, freedom * noise.freedom_of(Vector::Ones(jacobian.rows()))));
  const double expected = mean + best.noise;
  return {expected, cdf(complement(ratio, std::min(1e12, best.loss / expected)))};
}

double quantile_of(double freedom) {
  // The square of Student's t has the F distribution.
  return std::sqrt(
      quantile(boost::math::fisher_f(1, std::clamp(freedom, 1.0, endless_freedom)), 0.95));
}

}  // namespace netfit::methods
