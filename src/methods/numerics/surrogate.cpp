#include "methods/numerics/surrogate.hpp"

namespace netfit::methods {
namespace {

Vector quadratic_terms(const Vector& z) {
  Vector terms = Vector::Ones(QuadraticSurrogate::terms(z.size()));
  for (Index i = 0, next = 1; i < z.size(); ++i) {
    terms[next++] = z[i];
    for (Index j = 0; j <= i; ++j) terms[next++] = z[i] * z[j];
  }
  return terms;
}

}  // namespace

Region::Region(Vector centre, const Matrix& directions, const Vector& lengths)
    : centre_(std::move(centre)),
      axes_(directions * lengths.asDiagonal()),
      inverse_(pseudo_inverse(axes_)) {}

Region Region::ball(const Vector& centre, double radius) {
  const Index size = centre.size();
  return {centre, Matrix::Identity(size, size), Vector::Constant(size, radius)};
}

Vector Region::local(const Vector& position) const { return inverse_ * (position - centre_); }

Vector Region::draw(Random& random) const {
  constexpr int attempts = 200;
  Vector position;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    Vector z(centre_.size());
    for (double& coordinate : z) coordinate = random.normal();
    // Most points lie near the rim, which shows slopes best; some lie within, for the curvature.
    const double radius = std::pow(random.uniform(), 0.3);
    position = centre_ + radius / z.norm() * (axes_ * z);
    if (in_cube(position)) break;
  }
  return clamped_to_cube(position);
}

std::pair<Vector, Vector> Region::draw_pair(Random& random) const {
  Vector first = draw(random);
  Vector opposite = 2 * centre_ - first;
  if (!in_cube(opposite)) opposite = draw(random);
  return {std::move(first), std::move(opposite)};
}

std::optional<QuadraticSurrogate> QuadraticSurrogate::regress(const Region& region,
                                                              const std::vector<Sample>& samples) {
  const Index unknowns = terms(region.centre().size());
  if (std::ssize(samples) < unknowns + unknowns / 2 + 1) return std::nullopt;
  std::vector<Vector> rows, responses;
  for (const Sample& sample : samples) {
    const double root = std::sqrt(sample.weight);
    rows.emplace_back(root * quadratic_terms(region.local(sample.position)));
    responses.emplace_back(root * sample.residuals);
  }
  const Matrix design = from_rows(rows), response = from_rows(responses);
  QuadraticSurrogate surrogate;
  surrogate.region_ = region;
  surrogate.coefficients_ = (pseudo_inverse(design) * response).transpose();
  surrogate.roughness_ = (design * surrogate.coefficients_.transpose() - response).squaredNorm() /
                         static_cast<double>(design.rows() - unknowns);
  return surrogate;
}

Vector QuadraticSurrogate::residuals(const Vector& position) const {
  return coefficients_ * quadratic_terms(region_.local(position));
}

Matrix QuadraticSurrogate::jacobian(const Vector& position) const {
  return *methods::jacobian({one_by_one([this](const Vector& at) { return residuals(at); })},
                            position, residuals(position));
}

LeastSquares QuadraticSurrogate::least_squares(double radius, const Vector& shift) const {
  const auto shifted = [this, shift](const Vector& position) {
    return shift.size() == 0 ? residuals(position) : Vector(residuals(position) + shift);
  };
  // One more residual, which grows steeply beyond the radius.
  const double stiffness = 5 * shifted(region_.centre()).norm();
  return {one_by_one([=, this](const Vector& position) {
    Vector all(coefficients_.rows() + 1);
    all << shifted(position), stiffness * std::fdim(region_.local(position).norm(), radius);
    return all;
  })};
}

}  // namespace netfit::methods
