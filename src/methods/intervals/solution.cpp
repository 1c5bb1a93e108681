#include "methods/intervals/solution.hpp"

#include "evaluate/side_by_side.hpp"

namespace netfit::methods {
namespace {

/// The variance, in the unit cube, of a direction that changes no residual.
constexpr double unbounded_variance = 1e4;
/// Profiles cost the fourth power of the number of coordinates. Beyond this, intervals are linear.
constexpr Index most_profiled_coordinates = 40;

Matrix flat_directions(const Matrix& jacobian) {
  const Vector scales = column_scales(jacobian);
  const Svd svd = svd_of(jacobian * scales.asDiagonal());
  Matrix flat = Matrix::Zero(jacobian.cols(), jacobian.cols());
  for (Index i = 0; i < flat.cols(); ++i) {
    if (svd.singular_values[i] > negligible_singular_value * svd.singular_values[0]) continue;
    const Vector direction = scales.cwiseProduct(svd.directions.col(i)).normalized();
    flat += unbounded_variance * direction * direction.transpose();
  }
  return flat;
}

Matrix simulation_covariance(evaluate::Evaluator& evaluator, const Candidate& candidate) {
  const Vector& optimum = candidate.start.position;
  Matrix moves = Matrix::Zero(optimum.size(), Emulator::perturbations);
  for (Index which = 0; which < moves.cols() && candidate.is_emulated(); ++which) {
    const Candidate other = candidate.perturbed(which);
    LeastSquares problem = other.least_squares(evaluator, trusted_radius);
    problem.negligible_gain = 1e-6 * candidate.start.best.loss;
    moves.col(which) = descend(problem, optimum).position - optimum;
  }
  return moves * moves.transpose();
}

std::optional<Spread> linear_spread(evaluate::Evaluator& evaluator, const Solution& solution,
                                    const Candidate& candidate) {
  const ResidualNoise& noise = solution.noise;
  const LeastSquares problem = candidate.least_squares(evaluator);
  const Vector residuals = problem.residuals({candidate.start.position}).front();
  const auto slopes =
      residuals.size() > 0 ? jacobian(problem, candidate.start.position, residuals) : std::nullopt;
  if (!slopes) return std::nullopt;
  const Index rows = noise.own.size(), size = slopes->cols();
  Spread spread{residuals, slopes->topRows(rows)};
  spread.refitting = {noise, spread.jacobian, candidate.start.position};
  const Matrix influence = scaled_pseudo_inverse(spread.jacobian);
  const Matrix from_data =
      noise.covariance(influence.transpose()) + flat_directions(spread.jacobian);
  const Matrix from_simulation = simulation_covariance(evaluator, candidate);
  spread.covariance = from_data + from_simulation;
  spread.simulation_errors = from_simulation.diagonal().cwiseSqrt();
  spread.quantiles = spread.inflations = spread.scales = Vector::Ones(size);
  spread.ends.resize(size);
  spread.sides.resize(size);

  const double mean_variance =
      (noise.own.squaredNorm() + noise.common.squaredNorm()) / static_cast<double>(rows);
  for (Index i = 0; i < size; ++i) {
    spread.quantiles[i] = quantile_of(noise.freedom_of(influence.row(i)));
    if (from_data(i, i) > 0) spread.inflations[i] = spread.covariance(i, i) / from_data(i, i);
    // This row lies along what the coordinate does to the residuals that no other can undo.
    const double variance = variance_along(noise, influence.row(i));
    spread.scales[i] = spread.inflations[i] * (std::isnan(variance) ? mean_variance : variance);
  }
  return spread;
}

/// Leaving a rival out can halve an interval, so simulation noise must not be what rules it out.
double sure_excess(evaluate::Evaluator& evaluator, const Solution& solution, std::size_t own,
                   std::size_t better) {
  constexpr double standard_errors = 2;
  const Refitting& refitting = solution.spreads[own]->refitting;
  const double excess = excess_over(solution.noise, refitting, solution.spreads[own]->residuals,
                                    solution.spreads[better]->residuals);
  if (!solution.best().is_emulated() || std::isinf(excess)) return excess;
  double variance = 0;
  for (std::size_t which = 0; which < Emulator::perturbations; ++which) {
    const auto residuals = [&](std::size_t index) {
      const Candidate& candidate = solution.candidates[index];
      return candidate.perturbed(which).residuals_at(evaluator, candidate.start.position);
    };
    variance += std::pow(
        excess_over(solution.noise, refitting, residuals(own), residuals(better)) - excess, 2);
  }
  return std::max(excess - standard_errors * std::sqrt(variance),
                  std::min(excess, doubtful_excess));
}

ProfilePoint origin_of(const Solution& solution, std::size_t candidate, Index coordinate) {
  const Start& start = solution.candidates[candidate].start;
  return {start.position, start.best.loss, solution.spreads[candidate]->scales[coordinate]};
}

void set_ends(evaluate::Evaluator& evaluator, Solution& solution, std::size_t index, Index i) {
  Spread& spread = *solution.spreads[index];
  const double share = 1 - spread.excess;
  const bool by_area =
      solution.best().is_emulated() && std::ssize(spread.ends) <= most_profiled_coordinates;
  Ends& ends = spread.ends[i].emplace(
      solution.ends(evaluator, index, i, by_area ? followed_rise * share : share));
  const ProfilePoint origin = origin_of(solution, index, i);
  for (const int side : {0, 1}) {
    ProfileSide& points = spread.sides[i][side] = {ends[side]};
    if (!by_area || ends[side].position[i] == origin.position[i]) continue;
    points = follow(solution.profile(evaluator, index, i), origin, ends[side]);
    Vector rises(std::ssize(points));
    std::ranges::transform(points, rises.begin(), [&](const ProfilePoint& point) {
      return (point.loss - origin.loss) / (point.scale * std::pow(spread.quantiles[i], 2) * share);
    });
    ends[side] = point_along(origin, points, end_by_area(rises));
  }
}

}  // namespace

double excess_over(const ResidualNoise& noise, const Refitting& refitting, const Vector& own,
                   const Vector& other) {
  const double rise = own.squaredNorm() - other.squaredNorm();
  if (!(rise > 0)) return 0;
  const Vector gap = refitting.leave(noise, own - other);
  return std::fmin(
      rise / (std::pow(quantile_of(noise.freedom_of(gap)), 2) * variance_along(noise, gap)),
      infinity);
}

Ends Solution::ends(evaluate::Evaluator& evaluator, std::size_t candidate, Index coordinate,
                    double share) const {
  const Spread& spread = *spreads[candidate];
  const double variance = spread.covariance(coordinate, coordinate),
               quantile = spread.quantiles[coordinate] * std::sqrt(share);
  const ProfilePoint origin = origin_of(*this, candidate, coordinate);
  Ends found{origin, origin};
  for (int side = 0; side < 2 && variance > 0 && origin.scale > 0; ++side) {
    const Vector step =
        (2 * side - 1) * quantile / std::sqrt(variance) * spread.covariance.col(coordinate);
    found[side] = step.size() > most_profiled_coordinates
                      ? ProfilePoint{clamped_to_cube(origin.position + step),
                                     origin.loss + quantile * quantile, 1}
                      : profile(evaluator, candidate, coordinate).end(origin, quantile, step);
  }
  return found;
}

std::size_t Solution::outermost(Index coordinate, int side) const {
  const auto reach = [&](std::size_t i) {
    const bool has = spreads[i] && spreads[i]->ends[coordinate];
    return has ? (2 * side - 1) * (*spreads[i]->ends[coordinate])[side].position[coordinate]
               : -infinity;
  };
  std::size_t found = 0;
  for (std::size_t i = 1; i < spreads.size(); ++i) {
    if (reach(i) > reach(found)) found = i;
  }
  return found;
}

double Solution::end(Index coordinate, int side) const {
  return (*spreads[outermost(coordinate, side)]->ends[coordinate])[side].position[coordinate];
}

Profile Solution::profile(evaluate::Evaluator& evaluator, std::size_t candidate,
                          Index coordinate) const {
  const Spread& spread = *spreads[candidate];
  const double scale = spread.scales[coordinate];
  Profile held{candidates[candidate].least_squares(evaluator, trusted_radius),
               noise,
               spread.residuals,
               coordinate,
               spread.inflations[coordinate],
               scale};
  // What a refit leaves undone may lie along the noisiest direction.
  const double largest = noise.own.cwiseAbs2().maxCoeff() + noise.common.squaredNorm();
  held.problem.negligible_gain = 1e-3 * scale * std::fmin(scale / largest, 1);
  held.problem.budget *= candidates[candidate].parts.size();
  return held;
}

void assess(evaluate::Evaluator& evaluator, Solution& solution) {
  solution.spreads.assign(solution.candidates.size(), {});
  auto& spreads = solution.spreads;
  evaluate::side_by_side(spreads.size(), [&](std::size_t index) {
    spreads[index] = linear_spread(evaluator, solution, solution.candidates[index]);
  });
  if (!spreads[0]) return;
  evaluate::side_by_side(spreads.size(), [&](std::size_t index) {
    if (!spreads[index]) return;
    Spread& spread = *spreads[index];
    for (std::size_t better = 0; better < index; ++better) {
      if (spreads[better] && spread.excess < hopeless_excess)
        spread.excess = std::max(spread.excess, sure_excess(evaluator, solution, index, better));
    }
    evaluate::side_by_side(spread.excess < 1 ? spread.ends.size() : 0, [&](std::size_t i) {
      set_ends(evaluator, solution, index, static_cast<Index>(i));
    });
  });
}

Solution solve(evaluate::Evaluator& evaluator, std::vector<Candidate> candidates,
               std::vector<ResidualNoise> noises) {
  Solution solution{std::move(candidates), std::move(noises)};
  solution.noise = stacked(solution.noises);
  assess(evaluator, solution);
  if (solution.best().is_emulated()) survey(evaluator, solution);
  return solution;
}

}  // namespace netfit::methods
