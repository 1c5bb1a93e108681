#include "methods/intervals/outline.hpp"

namespace netfit::methods {
namespace {

/// In units of a region: where the ends of an outline are put, and how far out they may lie.
constexpr double end_radius = 1, covered_radius = 1.2;

bool holds(const Candidate& candidate, const ProfilePoint& end, Index i, int side) {
  // An end on its bound can go no further, whatever lies beyond the region.
  return end.position[i] == side ||
         std::max(candidate.radius_of(end.position),
                  candidate.radius_of(candidate.start.position)) < covered_radius;
}

bool holds_outermost(const Solution& solution, const auto& point_of) {
  for (Index i = 0; i < solution.best().start.position.size(); ++i) {
    for (const int side : {0, 1}) {
      const std::size_t index = solution.outermost(i, side);
      if (!holds(solution.candidates[index], point_of(*solution.spreads[index], i, side), i, side))
        return false;
    }
  }
  return true;
}

}  // namespace

Outline outline_of(evaluate::Evaluator& evaluator, const Solution& solution, std::size_t index) {
  const auto& spread = solution.spreads[index];
  Outline outline;
  for (Index i = 0; spread && spread->excess < hopeless_excess && i < spread->jacobian.cols();
       ++i) {
    // A candidate near or beyond rejection may lie on a shelf of a valley that falls again, and
    // noise can feign a small rise. So it is followed further than its own intervals reach.
    const double explored = std::max(followed_rise * std::min(spread->excess, 1.0), spread->excess);
    outline.push_back(followed_rise * (1 - spread->excess) >= explored
                          ? Ends{spread->sides[i][0].back(), spread->sides[i][1].back()}
                          : solution.ends(evaluator, index, i, explored));
  }
  return outline;
}

bool is_covered(const Candidate& candidate, const Outline& outline) {
  for (Index i = 0; i < std::ssize(outline); ++i) {
    if (!holds(candidate, outline[i][0], i, 0) || !holds(candidate, outline[i][1], i, 1))
      return false;
  }
  return true;
}

bool holds_intervals(const Solution& solution) {
  return holds_outermost(
      solution, [](const Spread& spread, Index i, int side) { return (*spread.ends[i])[side]; });
}

bool holds_profiles(const Solution& solution) {
  return holds_outermost(solution, [](const Spread& spread, Index i, int side) {
    return spread.sides[i][side].back();
  });
}

Region region_for(const Part& part, const Vector& optimum, const Spread& spread,
                  const Outline& outline, std::size_t round) {
  // Later rounds hardly shrink it, or noise would make it swing to and fro.
  const double least_factor = round < 2 ? 0.4 : 0.9, most_factor = 1.6;
  const Region& last = part.emulator->region();
  const Index size = last.centre().size();
  std::vector<Vector> points{last.local(part.local(optimum))};
  Matrix covariance(size, size);
  for (Index i = 0; i < size; ++i) {
    const Index coordinate = part.coordinates[i];
    covariance.col(i) = part.local(spread.covariance.col(coordinate));
    for (const ProfilePoint& end : outline[coordinate])
      points.push_back(last.local(part.local(end.position)));
  }
  const Vector centre = from_rows(points).colwise().mean();
  const Matrix to_local = pseudo_inverse(last.axes());
  const Matrix slack = pseudo_inverse(part.emulator->jacobian(part.local(optimum)) * last.axes());
  const double noise = part.allocation->noise(part.allocation->sampling({}, precision::survey));
  Matrix shape =
      2 * to_local * covariance * to_local.transpose() + noise * slack * slack.transpose();
  const auto axes_within = [&](double least, double most) {
    const Svd svd = svd_of(shape);
    return Matrix(svd.directions *
                  svd.singular_values.cwiseSqrt().cwiseMax(least).cwiseMin(most).asDiagonal());
  };
  // The linear spread may run far beyond the ranges, which the ends do not.
  const Matrix least_axes = axes_within(least_factor, 1);
  shape = least_axes * least_axes.transpose();
  for (const Vector& point : points) {
    const Vector offset = point - centre;
    const double squared = offset.dot(pseudo_inverse(shape) * offset);
    const double wanted = point.norm() > covered_radius ? 0.5 : end_radius * end_radius;
    if (squared > wanted) shape += (1 / wanted - 1 / squared) * offset * offset.transpose();
  }
  return {last.centre() + last.axes() * centre,
          last.axes() * axes_within(least_factor, most_factor)};
}

}  // namespace netfit::methods
