#include "fit/data_noise.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "fit/surface.hpp"
#include "loss/layouts.hpp"

namespace netfit::fit {
namespace {

DataNoise counting_noise(const Problem& problem, const Evaluation& best) {
  Vector variances;
  for (const std::size_t datum : problem.comparison.fitted()) {
    const double expected = std::max(best.predicted[datum], 1e-300);
    variances.push_back(std::pow(problem.comparison.sensitivity(datum, expected), 2) / expected);
  }
  return {Matrix::diagonal(variances), infinity,
          "Intervals take in the counting noise of each bin."};
}

/// Rounding to the last digit given spreads a figure evenly over one unit of that digit.
DataNoise rounding_noise(const Problem& problem) {
  Vector variances;
  for (const auto& datum : problem.comparison.data()) {
    double unit = 1;
    while (unit > 1e-12 && std::abs(std::remainder(datum.observed, unit)) > 1e-3 * unit) unit /= 10;
    variances.push_back(std::pow(unit / datum.observed, 2) / 12);
  }
  return {Matrix::diagonal(variances), infinity,
          "Intervals reflect only the rounding of the three figures; give target.papers to take in "
          "their sampling noise.",
          false};
}

/// The relative variances of the three figures for one paper; they are uncorrelated. No paper has
/// more citations than there are papers, which keeps a heavy tail's variance finite.
Vector variances_per_paper(const Problem& problem, const Evaluation& best) {
  if (problem.model.stochastic) {
    Vector variances;
    for (std::size_t figure = 0; figure < 3; ++figure) {
      const Tally& cell = best.cells[figure];
      variances.push_back(std::pow(cell.sd() / cell.mean(), 2) *
                          static_cast<double>(problem.sizes.front()));
    }
    return variances;
  }
  const double largest_k = std::min(problem.comparison.papers(), 1e7);
  const auto bounds = loss::logarithmic_bounds(static_cast<std::int64_t>(largest_k), 100);
  models::BinnedPapers papers;
  models::solve_bins(problem.model, best.values, bounds, papers);
  const double live = best.predicted[0];
  Vector variances{(1 - live) / live, 0, (papers.live[0] + papers.dead[0]) / std::pow(1 - live, 2)};
  for (std::size_t bin = 1; bin + 1 < bounds.size(); ++bin) {
    const double k = static_cast<double>(bounds[bin] + bounds[bin + 1] - 1) / 2;
    variances[1] += papers.live[bin] * std::pow((k / best.predicted[1] - 1) / live, 2);
    variances[2] += papers.dead[bin] * std::pow((k / best.predicted[2] - 1) / (1 - live), 2);
  }
  return variances;
}

}  // namespace

DataNoise data_noise(const Predictor& predictor, const Evaluation& best) {
  const Problem& problem = predictor.problem;
  if (problem.target == TargetKind::histogram) return counting_noise(problem, best);
  if (problem.target == TargetKind::curve) return curve_noise(predictor, best);
  const double papers = problem.comparison.papers();
  if (papers == 0) return rounding_noise(problem);
  const double freedom = problem.model.stochastic ? best.cells.front().count - 1 : infinity;
  return {(1 / papers) * Matrix::diagonal(variances_per_paper(problem, best)),
          std::max(freedom, 1.0),
          fmt::format("Intervals take in the sampling noise of {} papers.", papers)};
}

Vector DataNoise::draw(Random& random) const {
  Vector change(covariance.rows());
  if (pieces.empty()) {
    const Stretch stretch = principal_stretch(covariance);
    for (std::size_t i = 0; i < change.size(); ++i) {
      change[i] = std::sqrt(stretch.gains[i]) * normal(random);
    }
    return stretch.directions * change;
  }
  const auto count = static_cast<double>(pieces.size());
  const double share = 1 / std::sqrt(count * (count - static_cast<double>(block)));
  std::size_t piece = 0;
  for (std::size_t drawn = 0; drawn < pieces.size(); ++drawn) {
    piece = drawn % block == 0 ? random.below(pieces.size()) : (piece + 1) % pieces.size();
    change = displaced(change, -share, pieces[piece]);
  }
  return change;
}

}  // namespace netfit::fit
