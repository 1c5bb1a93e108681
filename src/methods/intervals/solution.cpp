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
  Spread spread{slopes->topRows(rows)};
  const Matrix influence = scaled_pseudo_inverse(spread.jacobian);
  const Matrix from_data =
      noise.covariance(influence.transpose()) + flat_directions(spread.jacobian);
  const Matrix from_simulation = simulation_covariance(evaluator, candidate);
  spread.covariance = from_data + from_simulation;
  spread.simulation_errors = from_simulation.diagonal().cwiseSqrt();
  spread.quantiles = spread.inflations = spread.scales = Vector::Ones(size);
  spread.ends.resize(size);

  const Vector gap = (residuals - solution.residuals).head(rows);
  if (const double rise = candidate.start.best.loss - solution.best().start.best.loss; rise > 0) {
    spread.gap_scale = variance_along(noise, gap);
    spread.excess = std::fmin(
        rise / (std::pow(quantile_of(noise.freedom_of(gap)), 2) * spread.gap_scale), infinity);
  }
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

void find_ends(evaluate::Evaluator& evaluator, Solution& solution, std::size_t index, Index i) {
  Spread& spread = *solution.spreads[index];
  const Start& start = solution.candidates[index].start;
  const double least = solution.best().start.best.loss, variance = spread.covariance(i, i);
  const ProfilePoint origin{start.position, start.best.loss,
                            start.best.loss > least ? spread.gap_scale : spread.scales[i]};
  const double left = std::pow(spread.quantiles[i], 2) -
                      (origin.loss > least ? (origin.loss - least) / origin.scale : 0);
  if (!(left > 0)) return;
  auto& ends = spread.ends[i].emplace(std::array{origin, origin});
  const bool uncertain = variance > 0 && origin.scale > 0;
  if (!uncertain) return;
  for (const int side : {0, 1}) {
    const Vector step = (2 * side - 1) * std::sqrt(left / variance) * spread.covariance.col(i);
    ends[side] =
        step.size() > most_profiled_coordinates
            ? ProfilePoint{clamped_to_cube(origin.position + step),
                           least + std::pow(spread.quantiles[i], 2), 1}
            : solution.profile(evaluator, index, i).end(origin, least, spread.quantiles[i], step);
  }
}

}  // namespace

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
               residuals,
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
  solution.residuals =
      solution.best().least_squares(evaluator).residuals({solution.best().start.position}).front();
  solution.spreads[0] = linear_spread(evaluator, solution, solution.best());
  if (!solution.spreads[0]) return;
  evaluate::side_by_side(solution.candidates.size(), [&](std::size_t index) {
    auto& spread = solution.spreads[index];
    if (index > 0) spread = linear_spread(evaluator, solution, solution.candidates[index]);
    for (Index i = 0; spread && spread->excess < 1 && i < spread->jacobian.cols(); ++i) {
      find_ends(evaluator, solution, index, i);
    }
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
