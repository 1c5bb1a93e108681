#include "fit/surface.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "fit/space.hpp"

namespace netfit::fit {
namespace {

Vector quadratic_terms(const Vector& z) {
  Vector terms{1};
  for (std::size_t i = 0; i < z.size(); ++i) {
    terms.push_back(z[i]);
    for (std::size_t j = 0; j <= i; ++j) terms.push_back(z[i] * z[j]);
  }
  return terms;
}

Vector scaled(double factor, const Vector& vector) {
  return displaced(Vector(vector.size()), factor, vector);
}

}  // namespace

double normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log1p(-random.uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

Region::Region(Vector centre, const Matrix& directions, const Vector& lengths)
    : centre_(std::move(centre)),
      axes_(directions * Matrix::diagonal(lengths)),
      inverse_(pseudo_inverse(axes_)) {}

Region Region::ball(const Vector& centre, double radius) {
  return {centre, Matrix::diagonal(Vector(centre.size(), 1)), Vector(centre.size(), radius)};
}

Vector Region::local(const Vector& position) const {
  return inverse_ * displaced(position, -1, centre_);
}

Vector Region::draw(Random& random) const {
  constexpr int attempts = 200;
  Vector position;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    Vector z(centre_.size());
    for (double& coordinate : z) coordinate = normal(random);
    // Most points lie near the rim, which shows slopes best; some lie within, for the curvature.
    const double radius = std::pow(random.uniform(), 0.3);
    position = displaced(centre_, radius / norm(z), axes_ * z);
    if (in_cube(position)) break;
  }
  return clamped_to_cube(position);
}

std::pair<Vector, Vector> Region::draw_pair(Random& random) const {
  Vector first = draw(random);
  Vector opposite = displaced(scaled(2, centre_), -1, first);
  if (!in_cube(opposite)) opposite = draw(random);
  return {std::move(first), std::move(opposite)};
}

std::optional<Surface> Surface::regress(const Region& region, const std::vector<Sample>& samples) {
  const std::size_t unknowns = terms(region.centre().size());
  if (samples.size() < unknowns + unknowns / 2 + 1) return std::nullopt;
  std::vector<Vector> design;
  std::vector<Vector> responses;
  for (const Sample& sample : samples) {
    const double root = std::sqrt(sample.weight);
    design.push_back(scaled(root, quadratic_terms(region.local(sample.position))));
    responses.push_back(scaled(root, sample.residuals));
  }
  Surface surface;
  surface.region_ = region;
  surface.coefficients_ =
      (pseudo_inverse(Matrix::from_rows(design)) * Matrix::from_rows(responses)).transposed();
  for (const Sample& sample : samples) {
    const double miss = distance(surface.residuals(sample.position), sample.residuals);
    surface.roughness_ +=
        sample.weight * miss * miss / static_cast<double>(samples.size() - unknowns);
  }
  return surface;
}

Vector Surface::residuals(const Vector& position) const {
  return coefficients_ * quadratic_terms(region_.local(position));
}

Matrix Surface::jacobian(const Vector& position) const {
  return *fit::jacobian({[this](const std::vector<Vector>& positions) {
                          std::vector<Vector> all;
                          all.reserve(positions.size());
                          for (const auto& each : positions) all.push_back(residuals(each));
                          return all;
                        }},
                        position, residuals(position));
}

Descent Surface::descent(double radius, const Vector& shift) const {
  const auto shifted = [this, shift](const Vector& position) {
    return shift.empty() ? residuals(position) : displaced(residuals(position), 1, shift);
  };
  // One more residual, which grows steeply beyond the radius.
  const double stiffness = 5 * norm(shifted(region_.centre()));
  return {[=, this](const std::vector<Vector>& positions) {
    std::vector<Vector> all;
    for (const Vector& position : positions) {
      all.push_back(shifted(position));
      all.back().push_back(stiffness * std::max(0.0, norm(region_.local(position)) - radius));
    }
    return all;
  }};
}

}  // namespace netfit::fit
