#include "methods/posterior/likelihood.hpp"

#include "methods/posterior/mixture.hpp"

namespace netfit::methods {
namespace {

/// Beyond the number of scores. With fewer the likelihood would have no variance.
constexpr double least_spare_freedom = 2;

bool has_exact_counts(const Objective& objective) {
  const problem::Target& target = objective.target;
  return !objective.model.random &&
         target.block_of(target.fitted.front()).noise.kind == problem::Noise::Kind::counts;
}

/// A normal likelihood, averaged over the covariances that its estimate allows (Sellentin and
/// Heavens 2016).
double log_student(double squares, double freedom) {
  return -(freedom + 1) / 2 * std::log1p(squares / freedom);
}

/// What makes that a density of so many scores, whatever the degrees of freedom.
double log_student_height(double scores, double freedom) {
  int sign = 0;
  return lgamma_r((freedom + 1) / 2, &sign) - lgamma_r((freedom + 1 - scores) / 2, &sign) -
         scores / 2 * std::log(freedom / 2);
}

}  // namespace

void Likelihood::whiten(const Vector& residuals, Vector& white) const {
  if (freedom > 0) {
    white.noalias() = scores.lazyProduct(residuals);
  } else {
    white = weights.cwiseProduct(residuals);
  }
}

double Likelihood::log_of(const Vector& white) const {
  if (freedom > 0) return offset + log_student(white.squaredNorm(), freedom);
  if (unknown.size() == 0) return -white.squaredNorm() / 2;
  const double unscaled = white.cwiseAbs2().dot(unknown);
  return -(white.squaredNorm() - unscaled + unknown.sum() * std::log(unscaled)) / 2;
}

void Likelihood::pack(Numbers& task) const {
  methods::pack(task, freedom, offset);
  pack_matrix(task, weights);
  pack_matrix(task, unknown);
  pack_matrix(task, scores);
}

Likelihood Likelihood::unpack(Row& task) {
  Likelihood likelihood;
  methods::unpack(task, likelihood.freedom, likelihood.offset);
  likelihood.weights = unpack_matrix(task);
  likelihood.unknown = unpack_matrix(task);
  likelihood.scores = unpack_matrix(task);
  return likelihood;
}

problem::Target sampled_target(const Objective& objective) {
  problem::Target target = objective.target;
  if (has_exact_counts(objective)) target.loss = problem::Loss::poisson;
  return target.with_observed({});
}

bool has_exact_likelihood(const Objective& objective, const ResidualNoise& noise) {
  return has_exact_counts(objective) || (!objective.model.random && noise.common.cols() == 0);
}

Likelihood exact_likelihood(const Objective& objective, const ResidualNoise& noise) {
  const problem::Target target = sampled_target(objective);
  if (has_exact_counts(objective)) return {Vector::Ones(std::ssize(target.fitted))};
  Vector unknown(noise.own.size());
  for (Index row = 0; const std::size_t datum : target.fitted) {
    unknown[row++] = target.block_of(datum).noise.kind == problem::Noise::Kind::scatter ? 1 : 0;
  }
  return {noise.own.cwiseInverse(), unknown.sum() > 0 ? unknown : Vector()};
}

Likelihood score_likelihood(const ResidualNoise& noise, const Matrix& jacobian) {
  Matrix basis(jacobian.rows(), 0);
  if (jacobian.cols() > 0) {
    const Svd svd = svd_of(jacobian);
    const Index rank = (svd.singular_values.array() > 1e-6 * svd.singular_values[0]).count();
    basis = (jacobian * svd.directions.leftCols(rank)).colwise().normalized();
  }
  const auto count = static_cast<double>(basis.cols());
  double freedom = infinity;
  for (Index i = 0; i < basis.cols(); ++i)
    freedom = std::fmin(freedom, noise.freedom_of(basis.col(i)));
  Matrix covariance = noise.covariance(basis);
  // Fewer pieces than scores show no scatter at all in some direction, which is not to be believed.
  if (freedom < count + least_spare_freedom) {
    covariance.diagonal() *=
        1 + (count + least_spare_freedom - freedom) / (count + least_spare_freedom);
  }
  const Matrix factor = cholesky_factor(covariance);
  freedom = std::clamp(freedom, count + least_spare_freedom, 1e7);
  return {.scores = factor.triangularView<Eigen::Lower>().solve(basis.transpose()),
          .freedom = freedom,
          .offset = log_student_height(count, freedom) - factor.diagonal().array().log().sum()};
}

double log_ratio(const ResidualNoise& noise, const Vector& rival, const Vector& best) {
  if (rival == best) return 0;
  const Vector gap = (rival - best).normalized();
  const double variance = noise.covariance(gap).value();
  const double freedom = std::fmax(noise.freedom_of(gap), 1);
  return log_student(std::pow(gap.dot(rival), 2) / variance, freedom) -
         log_student(std::pow(gap.dot(best), 2) / variance, freedom);
}

}  // namespace netfit::methods
