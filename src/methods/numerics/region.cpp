#include "methods/numerics/region.hpp"

namespace netfit::methods {

Region::Region(Vector centre, Matrix axes)
    : centre_(std::move(centre)), axes_(std::move(axes)), inverse_(pseudo_inverse(axes_)) {}

Region Region::ball(const Vector& centre, double radius) {
  return {centre, radius * Matrix::Identity(centre.size(), centre.size())};
}

Region Region::widened(const Region& other, double share) const {
  const Svd svd = svd_of((share * inverse_ * other.axes_).transpose());
  return {centre_, axes_ * svd.directions * svd.singular_values.cwiseMax(1).asDiagonal()};
}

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

}  // namespace netfit::methods
