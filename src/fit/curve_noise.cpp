// The noise of a curve. Its points come from one growing network, so they are strongly correlated.

#include <fmt/core.h>

#include <algorithm>

#include "fit/data_noise.hpp"

namespace netfit::fit {
namespace {

constexpr std::size_t least_pieces = 5;
/// Single networks that stand in for pieces where the target has none.
constexpr std::size_t stand_in_networks = 48;

std::size_t size_position(const data::Curve& curve, std::int64_t size) {
  return std::find(curve.sizes.begin(), curve.sizes.end(), size) - curve.sizes.begin();
}

/// Each piece's residuals less those of the mean; empty unless all fitted data have pieces.
std::vector<Vector> piece_offsets(const Problem& problem, const data::Curve& curve) {
  std::vector<Vector> offsets;
  for (const std::size_t i : problem.comparison.fitted()) {
    const loss::Datum& datum = problem.comparison.data()[i];
    const auto& pieces = curve.series.at(graph::observable_named(datum.quantity)).pieces;
    if (pieces.size() < least_pieces) return {};
    offsets.resize(pieces.size());
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
      const double offset = pieces[piece][size_position(curve, datum.from)] / datum.observed - 1;
      offsets[piece].push_back(std::isfinite(offset) ? datum.weight * offset : 0);
    }
  }
  return offsets;
}

DataNoise noise_of_pieces(const Problem& problem, const data::Curve& curve,
                          std::vector<Vector> offsets) {
  const std::size_t count = offsets.size();
  const std::size_t block = block_length(curve, size_position(curve, problem.sizes.back()), count);
  const double blocks = static_cast<double>(count) / static_cast<double>(block);
  // Overlapping blocks give half as many degrees of freedom again as separate ones.
  const double freedom = block == 1 ? blocks - 1 : 1.5 * (blocks - 1);
  return {block_covariance(offsets, block),
          freedom,
          fmt::format("Intervals take in the scatter of the {} pieces, resampled in blocks of {}.",
                      count, block),
          true,
          std::move(offsets),
          block};
}

/// The covariance of the residuals of a single network of the model; empty if too few are defined.
Matrix single_network_covariance(const Predictor& predictor, const Evaluation& best) {
  std::vector<Query> queries;
  for (std::size_t i = 0; i < stand_in_networks; ++i) {
    queries.push_back(
        {best.values,
         {{Use::scatter, i + 1}, std::vector<std::int64_t>(predictor.problem.sizes.size(), 1)}});
  }
  const auto& comparison = predictor.problem.comparison;
  std::vector<Vector> offsets;
  for (const auto& network : predictor.evaluate(queries)) {
    auto& row = offsets.emplace_back();
    for (const std::size_t i : comparison.fitted()) {
      const double offset = network.predicted[i] / best.predicted[i] - 1;
      row.push_back(std::isfinite(offset) ? comparison.data()[i].weight * offset : 0);
    }
  }
  return (1.0 / (stand_in_networks - 1)) * scatter(offsets);
}

/// A closed form says nothing of correlations, so let them fall by e in each decade of N.
Matrix assumed_correlations(const loss::Comparison& comparison) {
  const auto& fitted = comparison.fitted();
  Matrix correlations(fitted.size(), fitted.size());
  for (std::size_t i = 0; i < fitted.size(); ++i) {
    for (std::size_t j = 0; j < fitted.size(); ++j) {
      const double ratio = static_cast<double>(comparison.data()[fitted[i]].from) /
                           static_cast<double>(comparison.data()[fitted[j]].from);
      correlations(i, j) = std::exp(-std::abs(std::log10(ratio)));
    }
  }
  return correlations;
}

/// The target's standard errors as residuals; empty unless all are known, and some not zero.
Vector residual_errors(const loss::Comparison& comparison) {
  Vector errors;
  for (const std::size_t i : comparison.fitted()) {
    const loss::Datum& datum = comparison.data()[i];
    if (!std::isfinite(datum.error)) return {};
    errors.push_back(datum.weight * datum.error / std::abs(datum.observed));
  }
  return norm(errors) > 0 ? errors : Vector{};
}

Matrix with_errors(const Matrix& covariance, Vector errors) {
  for (std::size_t i = 0; i < errors.size(); ++i) {
    errors[i] = covariance(i, i) > 0 ? errors[i] / std::sqrt(covariance(i, i)) : 0;
  }
  return propagated(Matrix::diagonal(errors), covariance);
}

}  // namespace

std::size_t block_length(const data::Curve& curve, std::size_t size, std::size_t pieces) {
  // Where the overlap is unknown, the usual rule of the block bootstrap.
  double length = std::round(std::cbrt(static_cast<double>(pieces)));
  if (curve.words.size() == pieces && curve.starts.size() == pieces &&
      curve.starts.back() > curve.starts.front()) {
    Tally words;
    for (const auto& piece : curve.words) add_defined(words, piece[size]);
    const double spacing =
        (curve.starts.back() - curve.starts.front()) / static_cast<double>(pieces - 1);
    // A block as long as the overlap would still miss a third of the variance.
    if (words.count > 0) length = 2 * std::ceil(words.mean() / spacing) - 1;
  }
  return std::clamp<std::size_t>(static_cast<std::size_t>(length), 1,
                                 std::max<std::size_t>(1, pieces / 3));
}

Matrix block_covariance(const std::vector<Vector>& offsets, std::size_t block) {
  std::vector<Vector> sums(offsets.size(), Vector(offsets.front().size()));
  for (std::size_t first = 0; first < offsets.size(); ++first) {
    for (std::size_t i = first; i < first + block; ++i) {
      sums[first] = displaced(sums[first], 1, offsets[i % offsets.size()]);
    }
  }
  return (1 / static_cast<double>(offsets.size() * block * (offsets.size() - block))) *
         scatter(sums);
}

DataNoise curve_noise(const Predictor& predictor, const Evaluation& best) {
  const Problem& problem = predictor.problem;
  const auto& curve = std::get<data::Curve>(problem.study.objective->target);
  if (auto offsets = piece_offsets(problem, curve); !offsets.empty()) {
    return noise_of_pieces(problem, curve, centred(std::move(offsets)));
  }
  const Vector errors = residual_errors(problem.comparison);
  if (problem.model.stochastic) {
    const Matrix single = single_network_covariance(predictor, best);
    if (errors.empty()) {
      return {single, stand_in_networks - 1,
              "The target has no errors, so intervals treat it as one network of the model."};
    }
    return {with_errors(single, errors), stand_in_networks - 1,
            "Intervals take in the target's errors, correlated as in the model's own networks. "
            "Single pieces (measure text --each) would give the text's own correlations."};
  }
  const Matrix correlations = assumed_correlations(problem.comparison);
  if (!errors.empty()) {
    return {with_errors(correlations, errors), infinity,
            "Intervals take in the target's errors, with correlations assumed to fall by a factor "
            "e in each decade of N."};
  }
  const auto points = static_cast<double>(correlations.rows());
  const double freedom = points - static_cast<double>(problem.space.dimensions());
  if (freedom < 1) {
    constexpr double boundless = 1e6;
    return {boundless * correlations, 1,
            "The target has no errors, and too few points to tell its noise.", false};
  }
  return {(best.loss / freedom) * correlations, freedom,
          "The target has no errors, so intervals take the misfit for its noise.", false};
}

}  // namespace netfit::fit
