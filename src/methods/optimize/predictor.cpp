#include "methods/optimize/predictor.hpp"

#include <boost/math/tools/toms748_solve.hpp>
#include <numeric>

namespace netfit::methods {
namespace {

/// The mean citations of the papers that the table would have counted.
double counted_mean(const Predictor& predictor, const Numbers& values) {
  const problem::Target& target = predictor.objective.target;
  models::Probe probe{{}, {predictor.objective.model.output("mean")}};
  for (const problem::Term& term : target.uncounted) {
    if (!probe.has(term.output)) probe.outputs.push_back(term.output);
    probe.bounds.assign(&target.bounds[0], &target.bounds[term.bin + 1] + 1);
  }
  const Numbers cells = predictor.evaluator.evaluate({values, &probe}).replicates.values;
  if (cells.empty()) return not_a_number;
  return cells[0] / (1 - std::accumulate(cells.begin() + 1, cells.end(), 0.0));
}

double solve_sum_rule(const Predictor& predictor, std::size_t parameter, Numbers values) {
  const double wanted = *predictor.objective.target.mean_citations;
  // This form stays finite where the mean is infinite.
  const auto mismatch = [&](double value) {
    values[parameter] = value;
    return 0.5 - wanted / (wanted + counted_mean(predictor, values));
  };
  const auto& range = predictor.objective.space.range(parameter);
  const double low = mismatch(range.from);
  const double high = mismatch(range.to);
  if (!(low * high <= 0)) return not_a_number;
  std::uintmax_t iterations = 200;
  return boost::math::tools::toms748_solve(mismatch, range.from, range.to, low, high,
                                           boost::math::tools::eps_tolerance<double>(), iterations)
      .first;
}

void score(const Predictor& predictor, const Sampling& sampling, Evaluation& evaluation) {
  const Objective& objective = predictor.objective;
  const auto& prediction = sampling.detailed ? objective.detailed_prediction : objective.prediction;
  prediction.predict(evaluation.cells, evaluation.predicted, evaluation.error);
  Numbers residuals;
  if (objective.model.random) evaluation.variances.setZero(objective.residual_count());
  for (const std::size_t datum : objective.target.fitted) {
    if (objective.model.random && sampling.replicates[prediction.place_of(datum)] == 0) {
      residuals.push_back(0);
      continue;
    }
    const double predicted = evaluation.predicted[datum];
    const double residual = residuals.emplace_back(objective.target.residual(datum, predicted));
    if (!objective.model.random) continue;
    const double shaken = objective.target.residual(datum, predicted + evaluation.error[datum]);
    const double variance = (shaken - residual) * (shaken - residual);
    if (!std::isfinite(variance)) continue;
    evaluation.noise += variance;
    evaluation.variances[std::ssize(residuals) - 1] =
        variance * static_cast<double>(sampling.replicates[prediction.place_of(datum)]);
  }
  if (objective.mean_weight > 0) {
    const double ratio =
        counted_mean(predictor, evaluation.values) / *objective.target.mean_citations;
    residuals.push_back(objective.mean_weight * (ratio - 1));
  }
  evaluation.residuals = vector_of(residuals);
  evaluation.loss = std::fmin(evaluation.residuals.squaredNorm(), infinity);
  if (evaluation.failed()) {
    evaluation.problem = "the model is undefined or vanishes where the target does not";
  }
}

/// Where a residual has no such value, it keeps that of all replicates.
Vector onward_residuals(const Objective& objective, const Rows& replicates, Vector residuals) {
  const std::size_t width = objective.probe.width();
  std::vector<Tally> cells(objective.probe.places() * width);
  for (std::size_t r = 0; r < replicates.size(); ++r) {
    const Row own = replicates[r];
    for (std::size_t i = 0; i + width < own.size(); ++i) evaluate::add_replicate(cells[i], own[i]);
  }
  Numbers predicted, errors;
  objective.prediction.predict(cells, predicted, errors);
  for (Index row = 0; const std::size_t datum : objective.target.fitted) {
    const double residual = objective.target.residual(datum, predicted[datum]);
    if (std::isfinite(residual)) residuals[row] = residual;
    ++row;
  }
  return residuals;
}

Matrix mean_controls(const Numbers& sums, const Counts& replicates) {
  const Index places = std::ssize(replicates);
  Matrix means = vector_of(sums).reshaped(std::ssize(sums) / places, places);
  for (Index place = 0; place < places; ++place)
    means.col(place) /= std::max(static_cast<double>(replicates[place]), 1.0);
  return means;
}

}  // namespace

std::vector<Evaluation> Predictor::evaluate(const std::vector<Trial>& trials) const {
  std::vector<Evaluation> evaluations;
  std::vector<evaluate::Query> queries;
  for (const auto& [values, sampling] : trials) {
    Evaluation& evaluation = evaluations.emplace_back(Evaluation{values});
    evaluation.detailed = sampling.detailed;
    if (const auto derived = objective.space.derived()) {
      evaluation.values[*derived] = solve_sum_rule(*this, *derived, values);
      if (std::isnan(evaluation.values[*derived])) {
        evaluation.problem =
            "no " + objective.model.parameters[*derived].name + " in its range meets the sum rule";
        continue;
      }
    }
    queries.push_back({evaluation.values,
                       sampling.detailed ? &objective.detailed_probe : &objective.probe,
                       sampling.stream, sampling.replicates});
    queries.back().controls = sampling.controlled;
  }
  const auto ensembles = evaluator.evaluate(queries);
  for (std::size_t i = 0, next = 0; i < trials.size(); ++i) {
    Evaluation& evaluation = evaluations[i];
    if (!evaluation.problem.empty()) continue;
    const evaluate::Ensemble& ensemble = ensembles[next++];
    evaluation.problem = ensemble.problem;
    evaluation.cells = ensemble.tallies();
    if (evaluation.problem.empty()) score(*this, trials[i].sampling, evaluation);
    if (!trials[i].sampling.controlled || evaluation.failed()) continue;
    evaluation.onward = onward_residuals(objective, ensemble.replicates, evaluation.residuals);
    evaluation.controls = mean_controls(ensemble.controls, trials[i].sampling.replicates);
  }
  return evaluations;
}

void rescore(Evaluation& evaluation, const problem::Target& own, const problem::Target& other) {
  if (evaluation.failed()) return;
  for (Index i = 0; const std::size_t datum : own.fitted) {
    evaluation.residuals[i++] =
        other.data[datum].fitted ? other.residual(datum, evaluation.predicted[datum]) : 0;
  }
  evaluation.loss = evaluation.residuals.squaredNorm();
}

}  // namespace netfit::methods
