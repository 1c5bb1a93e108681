#include "methods/intervals/profile.hpp"

namespace netfit::methods {

Refitting::Refitting(const ResidualNoise& noise, const Matrix& jacobian, const Vector& position) {
  if (jacobian.size() == 0) return;
  const Vector movable = (position.array() > 0 && position.array() < 1).cast<double>();
  jacobian_ = jacobian.topRows(noise.own.size()) * movable.asDiagonal();
  influence_ = scaled_pseudo_inverse(jacobian_);
}

Vector Refitting::leave(const ResidualNoise& noise, const Vector& change) const {
  const Vector rows = change.head(noise.own.size());
  return jacobian_.size() == 0 ? rows : Vector(rows - jacobian_ * (influence_ * rows));
}

double variance_along(const ResidualNoise& noise, const Vector& change,
                      const Refitting& refitting) {
  const Vector rows = refitting.leave(noise, change);
  return noise.covariance(rows).value() / rows.squaredNorm();
}

Vector variance_gradient(const ResidualNoise& noise, const Vector& change,
                         const Refitting& refitting) {
  const Vector rows = refitting.leave(noise, change);
  const Vector spread =
      noise.own.cwiseAbs2().cwiseProduct(rows) + noise.common * (noise.common.transpose() * rows);
  Vector gradient = Vector::Zero(change.size());
  gradient.head(rows.size()) =
      2 * refitting.leave(noise, spread / spread.dot(rows) - rows / rows.squaredNorm());
  return gradient;
}

ProfilePoint Profile::at(const Vector& near) const {
  LeastSquares held = problem;
  held.pinned = coordinate;
  const Minimum minimum = descend(held, clamped_to_cube(near));
  if (minimum.loss() == infinity) return {minimum.position};
  const Refitting refitting(noise, minimum.jacobian, minimum.position);
  const Vector change = refitting.leave(noise, minimum.residuals - best);
  const bool moved = change.squaredNorm() > 1e-2 * first_scale;
  return {minimum.position, minimum.loss(),
          moved ? inflation * variance_along(noise, change) : first_scale, refitting};
}

ProfilePoint Profile::end(const ProfilePoint& origin, double quantile,
                          const Vector& first_step) const {
  constexpr int most_steps = 30;
  constexpr double tolerance = 1e-3, longest_first_step = 0.1, most_growth = 2;
  const double side = first_step[coordinate] < 0 ? -1 : 1;
  const double room = side < 0 ? origin.position[coordinate] : 1 - origin.position[coordinate];
  // 0 at the origin and 1 at the end; about linear in the distance.
  const auto progress = [&](const ProfilePoint& point) {
    return std::sqrt(std::fdim(point.loss, origin.loss) / point.scale) / quantile;
  };
  ProfilePoint inner = origin;
  Vector along = first_step / std::abs(first_step[coordinate]);
  double low = 0, high = infinity, at_low = 0, at_high = infinity;
  double distance = std::min(std::abs(first_step[coordinate]), longest_first_step);
  for (int step = 0; step < most_steps && low < room; ++step) {
    distance = std::min(distance, room);
    // Each refit begins on the line of the last two, so as to stay in the valley.
    Vector near = inner.position + (distance - low) * along;
    near[coordinate] =
        distance == room ? (side + 1) / 2 : origin.position[coordinate] + side * distance;
    ProfilePoint point = at(near);
    const double reached = progress(point);
    if (std::abs(reached - 1) < tolerance) return point;
    if (reached < 1) {
      along = (point.position - inner.position) / (distance - low);
      std::tie(inner, low, at_low) = std::tuple(point, distance, reached);
    } else {
      std::tie(high, at_high) = std::pair(distance, reached);
    }
    if (high - low < tolerance * low) break;
    const double share =
        std::isfinite(at_high) ? std::clamp((1 - at_low) / (at_high - at_low), 0.05, 0.95) : 0.5;
    distance =
        high < infinity ? std::lerp(low, high, share) : low / std::max(at_low, 1 / most_growth);
  }
  return inner;
}

}  // namespace netfit::methods
