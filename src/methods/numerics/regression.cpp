#include "methods/numerics/regression.hpp"

namespace netfit::methods {
namespace {

/// How many samples the known variance of a response is worth.
constexpr double prior_freedom = 4;

/// The ridge regression's factors 1 / (s^2 + 1/k), averaged over the prior's strength k by its
/// evidence. `pulls` are the responses along the directions of the squared singular values.
Vector ridge_factors(const Eigen::ArrayXd& squares, const Eigen::ArrayXd& pulls, double unexplained,
                     double freedom) {
  constexpr Index strengths = 25;
  Matrix factors(squares.size(), strengths);
  Eigen::ArrayXd evidence(strengths);
  for (Index i = 0; i < strengths; ++i) {
    const double strength =
        std::pow(10, 0.4 * static_cast<double>(i) - 1) / std::max(squares[0], 1e-300);
    factors.col(i) = 1 / (squares + 1 / strength);
    const double left = unexplained - (pulls.square() * factors.col(i).array()).sum();
    evidence[i] =
        -0.5 * ((strength * squares).log1p().sum() + freedom * std::log(std::max(left, 1e-300)));
  }
  const Vector weights = (evidence - evidence.maxCoeff()).exp();
  return factors * weights / weights.sum();
}

}  // namespace

Regression::Regression(Matrix terms, Index plane)
    : terms_(std::move(terms)), to_plane_(pseudo_inverse(terms_.leftCols(plane))) {
  const Index curved = terms_.cols() - plane;
  // The plane is fitted freely, so the rest is regressed on what it leaves.
  in_plane_ = to_plane_ * terms_.rightCols(curved);
  const Matrix left = terms_.rightCols(curved) - terms_.leftCols(plane) * in_plane_;
  svd_ = svd_of(left);
  turned_ = left * svd_.directions;
}

void Regression::start(Vector response, double variance) {
  response_ = std::move(response);
  variance_ = variance;
  share_left_ = 1;
  used_by_controls_ = 0;
  adapt();
}

void Regression::adapt() {
  if (turned_.cols() == 0) return;
  const Vector left = response_ - terms_.leftCols(to_plane_.rows()) * (to_plane_ * response_);
  factors_ = ridge_factors(svd_.singular_values.cwiseAbs2(), turned_.transpose() * left,
                           left.squaredNorm() + prior_freedom * share_left_ * variance_,
                           freedom() - used_by_controls_ + prior_freedom);
}

Vector Regression::subtract(const Matrix& controls) {
  const Vector own = misses(response_);
  Matrix others = misses(controls);
  // Few samples tell the multiples badly, and none is then the safer choice.
  const double spare = spare_freedom();
  if (others.isZero(0) || own.isZero(0) || spare < 2 * static_cast<double>(controls.cols()))
    return Vector::Zero(controls.cols());
  const Vector scales = column_scales(others);
  others *= scales.asDiagonal();
  const Svd svd = svd_of(others);
  const Vector squares = svd.singular_values.cwiseAbs2(),
               pulls = svd.directions.transpose() * (others.transpose() * own);
  const Vector factors = ridge_factors(squares, pulls, own.squaredNorm(), spare);
  const Vector scaled = svd.directions * factors.cwiseProduct(pulls);
  Vector multiples = scales.cwiseProduct(scaled);
  response_ -= controls * multiples;
  used_by_controls_ += squares.dot(factors);
  share_left_ *=
      (own - others * scaled).squaredNorm() / own.squaredNorm() * spare / spare_freedom();
  adapt();
  return multiples;
}

Vector Regression::solve(const Vector& numbers) const {
  const Vector curves = svd_.directions * factors_.cwiseProduct(turned_.transpose() * numbers);
  Vector solution(terms_.cols());
  solution << to_plane_ * numbers - in_plane_ * curves, curves;
  return solution;
}

Matrix Regression::misses(const Matrix& columns) const {
  return columns - terms_.leftCols(to_plane_.rows()) * (to_plane_ * columns) -
         turned_ * (factors_.asDiagonal() * (turned_.transpose() * columns));
}

Vector Regression::noise() const {
  // The errors of the controls' multiples add to it.
  const double spare = spare_freedom();
  return std::sqrt(static_cast<double>(terms_.rows()) * (spare + used_by_controls_)) / spare *
         misses(response_);
}

double Regression::spare_freedom() const {
  return std::max(1.0,
                  freedom() - used_by_controls_ - svd_.singular_values.cwiseAbs2().dot(factors_));
}

}  // namespace netfit::methods
