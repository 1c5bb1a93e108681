// A random model's intervals are read off emulators. Each round simulates the region that the
// intervals span so far, until they lie within it and the emulators' own noise hardly moves them.
#include "evaluate/side_by_side.hpp"
#include "methods/intervals/solution.hpp"
#include "methods/optimize/search.hpp"

namespace netfit::methods {
namespace {

/// Ten seeds then give widths within about an eighth of each other.
constexpr double steady_width_error = 0.04;
constexpr std::size_t most_survey_rounds = 12;
/// Of the first round's samples.
constexpr std::size_t most_survey_multiple = 12;
/// A candidate whose loss exceeds the allowed rise by this factor is not simulated further.
constexpr double hopeless_excess = 2.5;
/// In units of a region: where the ends of the intervals are put, and how far out they may lie.
constexpr double end_radius = 0.9, covered_radius = 1.15;

/// An ellipsoid that holds the ends of the intervals, and is thick enough to show every slope. It
/// differs from the last by a modest factor, since an emulator says little of what lies beyond it.
Region region_for(const Part& part, const Vector& optimum, const Spread& spread,
                  std::size_t round) {
  // Later rounds hardly shrink it, or noise would make it swing to and fro.
  const double least_factor = round < 2 ? 0.4 : 0.9, most_factor = 1.6;
  const Region& last = part.emulator->region();
  const Index size = last.centre().size();
  std::vector<Vector> points{last.local(part.local(optimum))};
  Matrix covariance(size, size);
  for (Index i = 0; i < size; ++i) {
    const Index coordinate = part.coordinates[i];
    covariance.col(i) = part.local(spread.covariance.col(coordinate));
    if (!spread.ends[coordinate]) continue;
    for (const ProfilePoint& end : *spread.ends[coordinate])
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

bool is_covered(const Candidate& candidate, const Spread& spread) {
  double radius = 0;
  for (Index i = 0; i < spread.jacobian.cols(); ++i) {
    for (int side = 0; spread.ends[i] && side < 2; ++side) {
      // An end on its bound can go no further, whatever lies beyond the region.
      const Vector& end = (*spread.ends[i])[side].position;
      if (end[i] != side)
        radius = std::max(
            {radius, candidate.radius_of(end), candidate.radius_of(candidate.start.position)});
    }
  }
  return radius < covered_radius;
}

/// How far an end would move under perturbed emulators. The other coordinates need no refit, since
/// the loss is level in them.
double shift_of_end(evaluate::Evaluator& evaluator, const Solution& solution,
                    const std::vector<Candidate>& perturbed, Index i, int side) {
  const std::size_t index = solution.outermost(i, side);
  const Spread& spread = *solution.spreads[index];
  const Start& own = solution.candidates[index].start;
  const ProfilePoint& end = (*spread.ends[i])[side];
  if (end.position[i] <= 0 || end.position[i] >= 1) return 0;
  // The rise, less what the test allows.
  const auto surplus = [&](const std::vector<Candidate>& candidates) {
    const Vector there = candidates[index].least_squares(evaluator).residuals({end.position})[0];
    const Vector best =
        candidates[0].least_squares(evaluator).residuals({solution.best().start.position})[0];
    return there.squaredNorm() - best.squaredNorm() -
           std::pow(spread.quantiles[i], 2) * spread.inflations[i] *
               variance_along(solution.noise, there - best);
  };
  const double rise = surplus(perturbed) - surplus(solution.candidates);
  const double climb = std::max(end.loss - own.best.loss, end.scale);
  return std::isnan(rise) ? 0 : -rise / (2 * climb) * (end.position[i] - own.position[i]);
}

double width_error(evaluate::Evaluator& evaluator, const Solution& solution) {
  Vector variances = Vector::Zero(solution.best().start.position.size());
  for (std::size_t which = 0; which < Emulator::perturbations; ++which) {
    std::vector<Candidate> perturbed;
    perturbed.reserve(solution.candidates.size());
    for (const Candidate& candidate : solution.candidates)
      perturbed.push_back(candidate.perturbed(which));
    for (Index i = 0; i < variances.size(); ++i) {
      const double width = solution.end(i, 1) - solution.end(i, 0);
      const double shift = shift_of_end(evaluator, solution, perturbed, i, 1) -
                           shift_of_end(evaluator, solution, perturbed, i, 0);
      if (width > 0) variances[i] += std::pow(shift / width, 2);
    }
  }
  return variances.size() == 0 ? 0 : std::sqrt(variances.maxCoeff());
}

/// Whether more simulation of this candidate could change an interval.
bool matters(const Solution& solution, std::size_t index, std::size_t round) {
  const auto& spread = solution.spreads[index];
  if (index == 0) return true;
  if (!spread || spread->excess > (round == 0 ? hopeless_excess : std::sqrt(hopeless_excess)))
    return false;
  if (round == 0 || spread->excess > 1 / std::sqrt(hopeless_excess) ||
      !is_covered(solution.candidates[index], *spread))
    return true;
  for (Index i = 0; i < spread->jacobian.cols(); ++i) {
    if (solution.outermost(i, 0) == index || solution.outermost(i, 1) == index) return true;
  }
  return false;
}

void simulate(evaluate::Evaluator& evaluator, Candidate& candidate, const Spread& spread,
              std::size_t groups, std::size_t round) {
  std::vector<Start> logs(candidate.parts.size());
  evaluate::side_by_side(logs.size(), [&](std::size_t i) {
    Part& part = candidate.parts[i];
    // The scatter at the optimum can be far from that where the refinement began.
    if (round == 0)
      part.allocation =
          Allocation::measured({*part.objective, evaluator}, part.values(candidate.start.position));
    part.region = region_for(part, candidate.start.position, spread, round);
    part.sample(evaluator, Purpose::profile, precision::survey, groups,
                i == 0 ? candidate.start : logs[i]);
  });
  const Minimum optimum =
      descend(candidate.least_squares(evaluator, trusted_radius), candidate.start.position);
  candidate.start.move_to(optimum.position,
                          {candidate.parts[0].values(optimum.position), optimum.loss()});
}

}  // namespace

double steady_error(const study::FitSettings& settings) {
  return steady_width_error / std::sqrt(settings.effort);
}

std::size_t groups_in_survey(Index dimensions) {
  return std::max<std::size_t>(3 * Emulator::terms(dimensions) / (2 * group_size), 4);
}

void survey(evaluate::Evaluator& evaluator, Solution& solution) {
  const Objective& objective = *solution.best().parts[0].objective;
  const std::size_t first = groups_in_survey(objective.space.dimensions());
  std::size_t groups = first, spent = 0;
  for (std::size_t round = 0; round < most_survey_rounds && solution.spreads[0]; ++round) {
    evaluate::side_by_side(solution.candidates.size(), [&, before = solution](std::size_t i) {
      if (matters(before, i, round))
        simulate(evaluator, solution.candidates[i], *before.spreads[i], groups, round);
    });
    spent += groups;
    rank(solution.candidates);
    assess(evaluator, solution);
    if (!solution.spreads[0]) return;
    bool covered = true;
    for (std::size_t i = 0; i < solution.candidates.size(); ++i) {
      const auto& spread = solution.spreads[i];
      covered = covered &&
                (!spread || spread->excess >= 1 || is_covered(solution.candidates[i], *spread));
    }
    solution.unsteadiness = covered ? width_error(evaluator, solution) : infinity;
    const double shortfall =
        std::pow(solution.unsteadiness / steady_error(objective.settings), 2) - 1;
    // The first round has too few groups to tell its own noise.
    if ((shortfall <= 0 && spent > first) || spent >= most_survey_multiple * first) return;
    // The error falls as the root of the samples. A region that must grow takes small rounds.
    groups = covered
                 ? std::max<std::size_t>(first / 2, std::llround(std::clamp(shortfall, 0.0, 1.0) *
                                                                 static_cast<double>(spent)))
                 : first / 2;
    groups = std::min(groups, std::max(most_survey_multiple * first - spent, first / 2));
  }
}

}  // namespace netfit::methods
