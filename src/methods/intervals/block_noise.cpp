// From the noise of each block of a target to that of the residuals.
#include <fmt/core.h>

#include <numbers>

#include "graph/sampling.hpp"
#include "methods/intervals/noise.hpp"

namespace netfit::methods {
namespace {

using NoiseKind = problem::Noise::Kind;

/// Skewed pieces that lack their rare outliers look both lower and steadier than they are, so
/// Student's interval misses too often. The second term of its Edgeworth expansion says by how much
/// to widen it, which is put here as a loss of degrees of freedom.
double skewed_freedom(const Eigen::ArrayXd& offsets, double freedom) {
  constexpr double at_95_percent = 0.9;
  const double squares = offsets.square().sum();
  if (squares == 0) return freedom;
  // The squared skewness over the number of pieces.
  return 1 /
         (1 / freedom + at_95_percent * std::pow(offsets.cube().sum(), 2) / std::pow(squares, 3));
}

class NoiseBuilder {
 public:
  NoiseBuilder(const Predictor& predictor, const Evaluation& best,
               const std::vector<Numbers>& points)
      : predictor_(predictor),
        objective_(predictor.objective),
        target_(objective_.target),
        best_(best),
        points_(points),
        measurements_(simulated_measurements(objective_)) {}

  ResidualNoise build() {
    const Index rows = std::ssize(target_.fitted);
    noise_ = {Vector::Zero(rows), Matrix(rows, 0), Vector::Constant(rows, infinity)};
    for (row_ = 0; row_ < rows; ++row_) add_row(target_.fitted[row_]);
    if (objective_.mean_weight > 0) add_mean();
    return noise_;
  }

 private:
  void add_row(std::size_t index) {
    const problem::Block& block = target_.block_of(index);
    const problem::Datum& datum = target_.data[index];
    const double predicted = std::max(std::abs(best_.predicted[index]), 1e-300);
    // Two texts of one model differ far more than the pieces of either.
    if (in_pieces()) {
      add_simulated(index);
      return say(
          fmt::format("Intervals take in the scatter of {} whole texts of the model, each measured "
                      "in {} pieces as the target was.",
                      measurements_, target_.measured.pieces));
    }
    switch (block.noise.kind) {
      case NoiseKind::counts:
        noise_.own[row_] = target_.slope(index, predicted) * std::sqrt(predicted);
        add_bias(index, predicted);
        return say("Intervals take in the counting noise of each bin.");
      case NoiseKind::sampling:
        noise_.own[row_] = std::sqrt(variances_per_paper()[row_] / target_.papers);
        return say(
            fmt::format("Intervals take in the sampling noise of {} papers.", target_.papers));
      case NoiseKind::rounding:
        return add_rounding(datum.observed);
      case NoiseKind::pieces: {
        const Numbers& offsets = block.noise.offsets[index - block.first];
        set_common(target_.slope(index, datum.observed) * vector_of(offsets), pieces_column_);
        noise_.freedom[row_] =
            skewed_freedom(vector_of(offsets), block.noise.freedom[index - block.first]);
        return say(fmt::format("Intervals take in the scatter of the {} pieces, and their overlap.",
                               offsets.size()));
      }
      case NoiseKind::errors:
        return add_errors(index, datum);
      case NoiseKind::unknown:
        return add_unknown(index, datum);
      case NoiseKind::stated:
        noise_.own[row_] = std::abs(target_.slope(index, datum.observed)) * datum.error;
        return say("Intervals take in the target's errors, as independent ones.");
      case NoiseKind::scatter:
        noise_.own[row_] = error_from_misfit();
        return;
    }
  }

  /// A ratio to a small count is biased, and in all bins at once, so that bias is one more error.
  void add_bias(std::size_t index, double expected) {
    constexpr double unbiased_from = 400;
    const bool ratio =
        target_.loss == problem::Loss::log || target_.loss == problem::Loss::relative;
    if (!ratio || expected > unbiased_from) return;
    double chance = 1, chances = 0, sum = 0;
    // Empty bins are not fitted.
    for (int count = 1; count < expected + 8 * std::sqrt(expected) + 8; ++count) {
      chance *= expected / count;
      chances += chance;
      sum += chance * target_.residual(index, expected / count * target_.data[index].observed);
    }
    set_common(Vector::Constant(1, sum / chances), bias_column_);
  }

  /// Rounding to the last digit given spreads a figure evenly over one unit of that digit.
  void add_rounding(double figure) {
    double unit = 1;
    while (unit > 1e-12 && std::abs(std::remainder(figure, unit)) > 1e-3 * unit) unit /= 10;
    noise_.own[row_] = unit / figure / std::sqrt(12);
    noise_.measures_misfit = false;
    say("Intervals reflect only the rounding of the three figures; give target.papers to take in "
        "their sampling noise.");
  }

  void add_errors(std::size_t index, const problem::Datum& datum) {
    const double error = std::abs(target_.slope(index, datum.observed)) * datum.error;
    set_common(error * likeness(index).normalized(), likeness_column_);
    say(objective_.model.random
            ? "Intervals take in the target's errors, correlated as in the model's own networks. "
              "Single pieces (measure text --each) would give the text's own correlations."
            : "Intervals take in the target's errors, with correlations assumed to fall by a "
              "factor "
              "e in each decade of N.");
  }

  bool in_pieces() const { return objective_.model.writes_text && target_.measured.pieces > 1; }

  void add_simulated(std::size_t index) {
    set_common(target_.slope(index, best_.predicted[index]) * likeness(index), likeness_column_);
    noise_.freedom[row_] = static_cast<double>(measurements_ - 1);
    noise_.simulated = true;
  }

  /// The mean of a sum rule comes from the same papers as the data, so their noise goes together.
  void add_mean() {
    const double mean = *target_.mean_citations;
    const auto& data = target_.data;
    const bool binned = target_.blocks[0].noise.kind == NoiseKind::counts;
    const auto pull = [&](std::size_t i) {
      if (binned) return (std::sqrt(data[i].from * data[i].to) - mean) / target_.papers;
      return std::array{data[1].observed - data[2].observed, data[0].observed,
                        1 - data[0].observed}[i];
    };
    double variance = 0;
    for (std::size_t i = target_.blocks.back().first; binned && i < data.size(); ++i) {
      variance +=
          data[i].observed *
          (pull(i) * pull(i) + std::pow((data[i].to - data[i].from) / target_.papers, 2) / 12);
    }
    const Index rows = noise_.own.size();
    Vector together(rows);
    for (Index row = 0; const std::size_t i : target_.fitted) {
      together[row] =
          pull(i) * noise_.own[row] / target_.slope(i, std::max(best_.predicted[i], 1e-300));
      ++row;
    }
    const double weight = objective_.mean_weight / mean;
    noise_.common.resize(rows + 1, rows);
    noise_.common << Matrix(noise_.own.asDiagonal()), weight * together.transpose();
    noise_.own = Vector::Unit(rows + 1, rows) * weight *
                 std::sqrt(std::fdim(variance, together.squaredNorm()));
    noise_.freedom.setConstant(rows + 1, infinity);
    say("They allow for the noise of the mean that the sum rule imposes.");
  }

  void add_unknown(std::size_t index, const problem::Datum& datum) {
    if (objective_.model.random) {
      add_simulated(index);
      return say("The target has no errors, so intervals treat it as one network of the model.");
    }
    set_common(error_from_misfit() * assumed_likeness(datum.at), likeness_column_);
  }

  double error_from_misfit() {
    constexpr double boundless = 1e3;
    const auto freedom = static_cast<double>(noise_.own.size() - objective_.space.dimensions());
    const double error = freedom < 1 ? boundless : std::sqrt(best_.loss / freedom);
    noise_.freedom[row_] = std::max(freedom, 1.0);
    noise_.measures_misfit = false;
    say(freedom < 1 ? "The target has no errors, and too few points to tell its noise."
                    : "The target has no errors, so intervals take the misfit for its noise.");
    return error;
  }

  /// The points of a curve come from one growing network, so they are strongly correlated. These
  /// are offsets that go together as they do.
  Vector likeness(std::size_t index) {
    if (!objective_.model.random) return assumed_likeness(target_.data[index].at);
    if (networks_.size() == 0) simulate_networks();
    return networks_.col(static_cast<Index>(index));
  }

  /// A closed form says nothing of correlations, so let them fall by e in each decade of N: a walk
  /// in small steps that forgets its past at that rate.
  Vector assumed_likeness(double size) const {
    constexpr Index steps = 64;
    const Numbers& sizes = objective_.probe.at;
    const double width = std::max(std::log10(sizes.back() / sizes.front()), 1e-9) / (steps - 1);
    const double decades = std::log10(size / sizes.front());
    Vector offsets(steps);
    for (Index step = 0; step < steps; ++step) {
      const double end = std::min(decades, width * static_cast<double>(step));
      const double length =
          step == 0 ? infinity : std::fdim(end, width * static_cast<double>(step - 1));
      offsets[step] = std::exp(end - decades) * std::sqrt(-std::expm1(-2 * length));
    }
    return offsets;
  }

  void simulate_networks() {
    models::Probe probe = objective_.probe;
    // The errors of rough estimates would add to the scatter, unless many pieces average them.
    probe.measuring = in_pieces()
                          ? models::Measuring{probe.measuring.sources, target_.measured.pieces,
                                              target_.measured.words}
                          : models::Measuring{graph::Sampling{}.sources};
    // One point gets all the measurements. Many get two each, of which the difference counts.
    const bool paired = !points_.empty();
    const std::int64_t each = paired ? 2 : measurements_;
    std::vector<evaluate::Query> queries;
    for (std::int64_t i = 0; i < std::max<std::int64_t>(std::ssize(points_), 1); ++i) {
      queries.push_back({paired ? points_[i] : best_.values,
                         &probe,
                         {Purpose::scatter, 1},
                         Counts(probe.places(), each * (i + 1)),
                         each * i});
    }
    std::vector<Vector> rows;
    for (const evaluate::Ensemble& ensemble : predictor_.evaluator.evaluate(queries)) {
      if (!ensemble.problem.empty()) continue;
      const Matrix offsets = offsets_in(ensemble);
      if (paired) {
        rows.emplace_back(std::numbers::sqrt2 * offsets.row(0));
      } else {
        for (const auto& row : offsets.rowwise()) rows.emplace_back(row);
      }
    }
    if (rows.empty()) rows.assign(2, Vector::Zero(std::ssize(target_.data)));
    networks_ = from_rows(rows) / std::sqrt(static_cast<double>(rows.size() - (paired ? 0 : 1)));
  }

  /// Of each replicate from their mean, a row for each.
  Matrix offsets_in(const evaluate::Ensemble& ensemble) const {
    Matrix offsets(std::ssize(ensemble.replicates), std::ssize(target_.data));
    Numbers predicted;
    for (Index i = 0; i < offsets.rows(); ++i) {
      objective_.prediction.predict(ensemble.replicates[i], predicted);
      const Eigen::ArrayXd own = vector_of(predicted) - vector_of(best_.predicted);
      offsets.row(i) = own.isFinite().select(own, 0);
    }
    return offsets.rowwise() - offsets.colwise().mean();
  }

  /// The relative variances of the three figures for one paper; they are uncorrelated. No paper has
  /// more citations than there are papers, which keeps a heavy tail's variance finite.
  Numbers variances_per_paper() const {
    const models::Model& model = objective_.model;
    const models::Probe probe{
        objective_.probe.at,
        {model.output("live"), model.output("dead")},
        problem::logarithmic_bounds(std::llround(std::min(target_.papers, 1e7)), 100)};
    const auto shares = predictor_.evaluator.evaluate({best_.values, &probe, {}, {8}}).tallies();
    const std::size_t bins = shares.size() / 2;
    const double live = best_.predicted[0];
    Numbers variances{(1 - live) / live, 0, 0};
    for (std::size_t bin = 0; bin < bins; ++bin) {
      const double k = static_cast<double>(probe.bounds[bin] + probe.bounds[bin + 1] - 1) / 2;
      // In data an uncited paper is dead.
      const double alive = bin == 0 ? 0 : shares[bin].mean();
      variances[1] += alive * std::pow((k / best_.predicted[1] - 1) / live, 2);
      variances[2] += (shares[bin].mean() - alive + shares[bins + bin].mean()) *
                      std::pow((k / best_.predicted[2] - 1) / (1 - live), 2);
    }
    return variances;
  }

  /// Offsets of one kind share columns, which their first row adds.
  void set_common(const Vector& offsets, std::optional<Index>& column) {
    Matrix& common = noise_.common;
    if (!column) {
      column = common.cols();
      common.conservativeResizeLike(Matrix::Zero(common.rows(), *column + offsets.size()));
    }
    common.row(row_).segment(*column, offsets.size()) = offsets;
  }

  void say(std::string source) {
    if (std::ranges::count(noise_.sources, source) == 0)
      noise_.sources.push_back(std::move(source));
  }

  const Predictor& predictor_;
  const Objective& objective_;
  const problem::Target& target_;
  const Evaluation& best_;
  const std::vector<Numbers>& points_;
  const std::int64_t measurements_;
  ResidualNoise noise_;
  Index row_ = 0;
  std::optional<Index> pieces_column_, likeness_column_, bias_column_;
  Matrix networks_;  ///< [network][datum]
};

}  // namespace

std::int64_t simulated_measurements(const Objective& objective) {
  // A standard deviation is then known to 6%, or for the longest texts to 9%.
  constexpr double usual = 160, for_long_texts = 64, words_in_all = 15e6, least = 16;
  const double words =
      objective.model.writes_text ? static_cast<double>(objective.target.measured.words) : 0;
  return std::llround(std::max(
      least, objective.settings.effort * std::clamp(words_in_all / words, for_long_texts, usual)));
}

ResidualNoise noise_of(const Predictor& predictor, const Evaluation& best,
                       const std::vector<Numbers>& points) {
  return NoiseBuilder(predictor, best, points).build();
}

}  // namespace netfit::methods
