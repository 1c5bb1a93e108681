#include "fit/uncertainty.hpp"

#include <algorithm>
#include <boost/math/distributions/fisher_f.hpp>

namespace netfit::fit {
namespace {

/// The variance, in the unit cube, of a direction that changes no residual.
constexpr double unbounded_variance = 1e4;
/// An interval that covers more than this share of its range says next to nothing.
constexpr double undetermined_share = 0.6;
constexpr double endless_freedom = 1e7;

std::optional<Spread> spread_of(const Predictor& predictor, const Start& start,
                                const DataNoise& noise) {
  std::optional<Matrix> slopes = Matrix(noise.covariance.rows(), 0);
  if (start.surface) {
    slopes = start.surface->jacobian(start.position);
  } else if (!start.position.empty()) {
    if (predictor.problem.model.stochastic) return std::nullopt;
    slopes = jacobian(analytic_descent(predictor, start.combination), start.position,
                      start.best.residuals);
  }
  if (!slopes) return std::nullopt;

  const Matrix influence = pseudo_inverse(*slopes);
  const Stretch stretch = principal_stretch(*slopes);
  Vector unbounded;
  for (const double gain : stretch.gains) {
    unbounded.push_back(gain > negligible_gain * stretch.gains.front() ? 0 : unbounded_variance);
  }
  const Matrix flat = propagated(stretch.directions, Matrix::diagonal(unbounded));
  Spread spread{*slopes, propagated(influence, noise.covariance) + flat,
                influence * influence.transposed() + flat};
  if (start.simulation_covariance.rows() > 0) {
    spread.covariance = spread.covariance + start.simulation_covariance;
  }
  return spread;
}

/// From the unit cube to the coordinates of the free parameters and of the derived one.
Matrix parameter_map(const Predictor& predictor, const Start& start) {
  const Space& space = predictor.problem.space;
  Matrix identity = Matrix::diagonal(Vector(space.dimensions(), 1));
  const auto derived = space.derived();
  if (!derived) return identity;
  const auto coordinates = [&](const Evaluation& evaluation) {
    Vector all = space.position_of(evaluation.values);
    all.push_back(space.coordinate(*derived, evaluation.values[*derived]));
    return all;
  };
  const Descent moves = analytic_descent(predictor, start.combination, [&](Evaluation& seen) {
    if (!seen.failed()) seen.residuals = coordinates(seen);
  });
  return jacobian(moves, start.position, coordinates(start.best)).value();
}

/// Whether the data rule out a rival: if it were right, noise would have to be improbably large
/// for the winner to lead by as much as it does.
bool ruled_out(const Evaluation& rival, const Evaluation& winner, const Uncertainty& uncertainty) {
  const Vector gap = displaced(rival.residuals, -1, winner.residuals);
  const double squared_gap = dot(gap, gap);
  const double simulation = (rival.noise + winner.noise) / static_cast<double>(gap.size());
  const double deviation =
      2 * std::sqrt(dot(gap, uncertainty.noise.covariance * gap) + simulation * squared_gap);
  return rival.loss - winner.loss + squared_gap > uncertainty.quantile * deviation;
}

void widen(std::map<std::size_t, Interval>& intervals, std::size_t parameter, Interval interval) {
  auto& known = intervals.emplace(parameter, interval).first->second;
  known = {std::min(known.low, interval.low), std::max(known.high, interval.high)};
}

/// The factor by which the standard error of a coordinate is larger at one end of its interval.
/// Along the valley of a word model it changes severalfold, so an estimate that strays to where it
/// is small would be trusted too much. What matters is the error at the truth, which may lie at
/// the end. The surface is noisy there, hence the cap.
double growth_towards_end(const Start& start, const Spread& spread, const Uncertainty& uncertainty,
                          std::size_t coordinate, double side) {
  constexpr double most_growth = 1.5;
  if (!start.surface) return 1;
  const double error = std::sqrt(spread.covariance(coordinate, coordinate));
  if (error == 0) return 1;
  const Vector along = spread.covariance.column(coordinate);
  const Region& region = start.surface->region();
  const double sampled = 1 / norm(region.local(displaced(region.centre(), 1, along)));
  const Vector end = clamped_to_cube(
      displaced(start.position, side * std::min(uncertainty.quantile / error, sampled), along));
  const Matrix there =
      propagated(pseudo_inverse(start.surface->jacobian(end)), uncertainty.noise.covariance);
  return std::clamp(std::sqrt(there(coordinate, coordinate)) / error, 1.0, most_growth);
}

/// Returns the covariance of the correlated parameters.
Matrix add_intervals(const Predictor& predictor, const Start& start, const Spread& spread,
                     Uncertainty& uncertainty) {
  const Space& space = predictor.problem.space;
  Matrix covariance = propagated(parameter_map(predictor, start), spread.covariance);
  for (std::size_t i = 0; i < uncertainty.correlated.size(); ++i) {
    const std::size_t parameter = uncertainty.correlated[i];
    const double value = start.best.values[parameter];
    const double centre = space.coordinate(parameter, value);
    const double margin = uncertainty.quantile * std::sqrt(covariance(i, i));
    const auto end = [&](double side) {
      const double growth = growth_towards_end(start, spread, uncertainty, i, side);
      return space.value(parameter, centre + side * growth * margin);
    };
    widen(uncertainty.intervals, parameter, {std::min(value, end(-1)), std::max(value, end(1))});
  }
  return covariance;
}

Matrix as_correlations(const Matrix& covariance) {
  Vector scales;
  for (std::size_t i = 0; i < covariance.rows(); ++i) {
    scales.push_back(covariance(i, i) > 0 ? 1 / std::sqrt(covariance(i, i)) : 0);
  }
  return propagated(Matrix::diagonal(scales), covariance);
}

void add_rivals(const Predictor& predictor, const Search& search, Uncertainty& uncertainty) {
  for (const std::size_t index : search.ranking) {
    const Start& start = search.starts[index];
    if (index != search.ranking.front()) {
      if (ruled_out(start.best, search.winner().best, uncertainty)) continue;
      uncertainty.rivals.push_back(index);
      if (const auto spread = spread_of(predictor, start, uncertainty.noise)) {
        add_intervals(predictor, start, *spread, uncertainty);
      }
    }
    for (std::size_t i = 0; i < start.best.values.size(); ++i) {
      if (predictor.problem.space.role(i) != Role::listed) continue;
      widen(uncertainty.intervals, i, {start.best.values[i], start.best.values[i]});
    }
  }
}

/// What the fit cannot absorb of the noise is a weighted sum of squared normals, which a scaled
/// chi-square with the same mean and variance stands in for (Satterthwaite).
void judge_misfit(const Search& search, Uncertainty& uncertainty) {
  const Matrix& slopes = uncertainty.spread->jacobian;
  if (!uncertainty.noise.measures_misfit || slopes.rows() <= slopes.columns()) return;
  const Matrix unabsorbed =
      Matrix::diagonal(Vector(slopes.rows(), 1)) + (-1) * (slopes * pseudo_inverse(slopes));
  const Matrix left = propagated(unabsorbed, uncertainty.noise.covariance);
  const double freedom = std::pow(left.trace(), 2) / (left * left).trace();
  if (!std::isfinite(freedom) || freedom <= 0) return;
  uncertainty.expected_loss = left.trace() + search.verdict.noise;
  const boost::math::fisher_f ratio(
      freedom, std::min(endless_freedom, freedom * uncertainty.noise.degrees_of_freedom));
  uncertainty.misfit_chance =
      cdf(complement(ratio, std::min(1e12, search.verdict.loss / uncertainty.expected_loss)));
}

}  // namespace

Uncertainty assess(const Predictor& predictor, const Search& search) {
  const Space& space = predictor.problem.space;
  Uncertainty uncertainty{data_noise(predictor, search.verdict)};
  // The square of Student's t has the F distribution.
  uncertainty.quantile = std::sqrt(quantile(
      boost::math::fisher_f(1, std::min(endless_freedom, uncertainty.noise.degrees_of_freedom)),
      0.95));
  uncertainty.spread = spread_of(predictor, search.winner(), uncertainty.noise);
  if (!uncertainty.spread) return uncertainty;

  uncertainty.correlated = space.free();
  if (space.derived()) uncertainty.correlated.push_back(*space.derived());
  uncertainty.correlations =
      as_correlations(add_intervals(predictor, search.winner(), *uncertainty.spread, uncertainty));
  add_rivals(predictor, search, uncertainty);
  for (const std::size_t parameter : uncertainty.correlated) {
    const auto [low, high] = uncertainty.intervals.at(parameter);
    if (space.coordinate(parameter, high) - space.coordinate(parameter, low) > undetermined_share) {
      uncertainty.undetermined.push_back(parameter);
    }
  }
  judge_misfit(search, uncertainty);
  return uncertainty;
}

}  // namespace netfit::fit
