#include "methods/intervals/profile.hpp"

namespace netfit::methods {

double Profile::scale_at(const Matrix& jacobian) const {
  // What the coordinate does to the residuals that no other can undo.
  Matrix others = jacobian.topRows(noise.own.size());
  const Vector column = others.col(coordinate);
  others.col(coordinate).setZero();
  Vector apart = column - others * (scaled_pseudo_inverse(others) * column);
  if (!(apart.norm() > negligible_singular_value * column.norm())) apart = column;
  if (apart.norm() == 0) apart.setOnes();
  return inflation * noise.covariance(apart.normalized()).value();
}

ProfilePoint Profile::at(const Vector& near) const {
  LeastSquares held = problem;
  held.pinned = coordinate;
  const Minimum minimum = descend(held, clamped_to_cube(near));
  const auto slopes = minimum.loss() < infinity
                          ? jacobian(problem, minimum.position, minimum.residuals)
                          : std::nullopt;
  if (!slopes) return {minimum.position};
  return {minimum.position, minimum.loss(), scale_at(*slopes)};
}

ProfilePoint Profile::end(const ProfilePoint& origin, double least, double quantile,
                          const Vector& first_step) const {
  constexpr int most_steps = 30;
  constexpr double tolerance = 1e-3, longest_first_step = 0.1, most_growth = 2;
  const double side = first_step[coordinate] < 0 ? -1 : 1;
  const double room = side < 0 ? origin.position[coordinate] : 1 - origin.position[coordinate];
  // 0 at the origin and 1 at the end; about linear in the distance.
  const double base = std::fdim(origin.loss, least) / origin.scale;
  const auto progress = [&](const ProfilePoint& point) {
    return std::sqrt(std::fdim((point.loss - least) / point.scale, base) /
                     (quantile * quantile - base));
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
