#include "methods/intervals/uncertainty.hpp"

#include <algorithm>

namespace netfit::methods {
namespace {

/// The variance, in the unit cube, of a direction that changes no residual.
constexpr double unbounded_variance = 1e4;
/// An interval that covers more than this share of its range says next to nothing.
constexpr double undetermined_share = 0.6;

std::optional<Spread> spread_of(const Predictor& predictor, const Start& start,
                                const ResidualNoise& noise) {
  std::optional<Matrix> slopes = Matrix(noise.own.size(), 0);
  if (start.surrogate) {
    slopes = start.surrogate->jacobian(start.position);
  } else if (start.position.size() > 0) {
    if (predictor.objective.model.random) return std::nullopt;
    slopes = jacobian(exact_least_squares(predictor, start.combination), start.position,
                      start.best.residuals);
  }
  if (!slopes) return std::nullopt;

  const Matrix influence = pseudo_inverse(*slopes);
  const Svd svd = svd_of(*slopes);
  Matrix flat = Matrix::Zero(slopes->cols(), slopes->cols());
  for (Index i = 0; i < flat.cols(); ++i) {
    if (svd.singular_values[i] > negligible_singular_value * svd.singular_values[0]) continue;
    flat += unbounded_variance * svd.directions.col(i) * svd.directions.col(i).transpose();
  }
  Spread spread{*slopes, noise.covariance(influence.transpose()) + flat,
                influence * influence.transpose() + flat};
  if (start.simulation_covariance.rows() > 0) {
    spread.covariance = spread.covariance + start.simulation_covariance;
  }
  return spread;
}

/// From the unit cube to the coordinates of the free parameters and of the derived one.
Matrix parameter_map(const Predictor& predictor, const Start& start) {
  const Space& space = predictor.objective.space;
  const auto derived = space.derived();
  if (!derived) return Matrix::Identity(space.dimensions(), space.dimensions());
  const auto coordinates = [&](const Evaluation& evaluation) {
    Vector all(space.dimensions() + 1);
    all << space.position_of(evaluation.values),
        space.coordinate(*derived, evaluation.values[*derived]);
    return all;
  };
  const LeastSquares moves =
      exact_least_squares(predictor, start.combination, [&](Evaluation& seen) {
        if (!seen.failed()) seen.residuals = coordinates(seen);
      });
  return jacobian(moves, start.position, coordinates(start.best)).value();
}

/// Whether the data rule out a rival: if it were right, noise would have to be improbably large
/// for the winner to lead by as much as it does.
bool ruled_out(const Evaluation& rival, const Evaluation& winner, const Uncertainty& uncertainty) {
  const Vector gap = rival.residuals - winner.residuals;
  const double squared_gap = gap.squaredNorm();
  const double simulation = (rival.noise + winner.noise) / static_cast<double>(gap.size());
  const double deviation =
      2 * std::sqrt(uncertainty.noise.covariance(gap).value() + simulation * squared_gap);
  return rival.loss - winner.loss + squared_gap > uncertainty.quantile * deviation;
}

void widen(std::map<std::size_t, Interval>& intervals, std::size_t parameter, Interval interval) {
  auto& known = intervals.emplace(parameter, interval).first->second;
  known = {std::min(known.low, interval.low), std::max(known.high, interval.high)};
}

/// Returns the covariance of the correlated parameters.
Matrix add_intervals(const Predictor& predictor, const Start& start, const Spread& spread,
                     Uncertainty& uncertainty) {
  const Space& space = predictor.objective.space;
  const Matrix map = parameter_map(predictor, start);
  Matrix covariance = map * spread.covariance * map.transpose();
  for (Index i = 0; i < covariance.rows(); ++i) {
    const std::size_t parameter = uncertainty.correlated[i];
    const double value = start.best.values[parameter];
    const double centre = space.coordinate(parameter, value);
    const double margin = uncertainty.quantile * std::sqrt(covariance(i, i));
    const auto end = [&](double side) { return space.value(parameter, centre + side * margin); };
    widen(uncertainty.intervals, parameter, {std::min(value, end(-1)), std::max(value, end(1))});
  }
  return covariance;
}

Matrix as_correlations(const Matrix& covariance) {
  const Eigen::ArrayXd variances = covariance.diagonal();
  const Vector scales = (variances > 0).select(variances.rsqrt(), 0);
  return scales.asDiagonal() * covariance * scales.asDiagonal();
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
      if (predictor.objective.space.role(i) != Role::listed) continue;
      widen(uncertainty.intervals, i, {start.best.values[i], start.best.values[i]});
    }
  }
}

}  // namespace

Uncertainty assess(const Predictor& predictor, const Search& search) {
  const Space& space = predictor.objective.space;
  Uncertainty uncertainty{noise_of(predictor, search.verdict)};
  uncertainty.quantile =
      quantile_of(uncertainty.noise.freedom_of(Vector::Ones(uncertainty.noise.own.size())));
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
  uncertainty.misfit =
      judge_misfit(uncertainty.noise, uncertainty.spread->jacobian, search.verdict);
  return uncertainty;
}

}  // namespace netfit::methods
