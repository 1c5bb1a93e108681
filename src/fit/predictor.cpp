#include "fit/predictor.hpp"

#include <algorithm>
#include <numeric>

#include "loss/simulated.hpp"

namespace netfit::fit {
namespace {

constexpr double task_microseconds = 10'000;
constexpr double analytic_microseconds = 5;

std::size_t sizes_in_use(const Problem& problem, const Sampling& sampling) {
  if (!problem.model.stochastic) return problem.sizes.size();
  return std::count_if(sampling.replicates.begin(), sampling.replicates.end(),
                       [](std::int64_t count) { return count > 0; });
}

/// Replicate r is measured at every size that wants more than r. The dearest come first.
void add_simulations(const Problem& problem, const Query& query, std::vector<Order>& orders) {
  Vector costs = nominal_costs(problem, query.values);
  std::partial_sum(costs.begin(), costs.end(), costs.begin());
  Task task{problem.fingerprint,     query.sampling.stream, 0, 0, 0,
            query.sampling.detailed, query.values};
  for (task.size_count = costs.size(); task.size_count > 0; --task.size_count) {
    const double cost = costs[task.size_count - 1];
    const auto chunk = static_cast<std::int64_t>(std::ceil(task_microseconds / cost));
    const std::int64_t end = query.sampling.replicates[task.size_count - 1];
    for (; task.first < end; task.first += task.count) {
      task.count = std::min(chunk, end - task.first);
      orders.push_back({task.encoded(), cost * static_cast<double>(task.count)});
    }
  }
}

/// Returns why the point is refused, if it is.
std::string add_orders(const Problem& problem, const Query& query, std::vector<Order>& orders) {
  const std::size_t size_count = sizes_in_use(problem, query.sampling);
  if (!problem.model.stochastic) {
    const Task task{problem.fingerprint,     {},          0, 1, size_count,
                    query.sampling.detailed, query.values};
    orders.push_back({task.encoded(), analytic_microseconds});
    return {};
  }
  const auto refusal =
      models::refusal(problem.model, query.values, problem.sizes.back(), problem.study.max_edges);
  if (!refusal) add_simulations(problem, query, orders);
  return refusal.value_or("");
}

void absorb(const Problem& problem, const Order& order, const Vector& row, Evaluation& evaluation) {
  if (row.empty()) {
    evaluation.problem = "a task failed";
    return;
  }
  const auto result = TaskResult::decoded(Task::decoded(order.task), row);
  if (const auto derived = problem.space.derived()) {
    evaluation.values[*derived] = result.derived;
    if (std::isnan(result.derived)) {
      evaluation.problem =
          "no " + problem.model.parameters[*derived].name + " in its range meets the sum rule";
    }
  }
  if (evaluation.cells.empty()) {
    evaluation.cells = result.cells;
    return;
  }
  for (std::size_t i = 0; i < result.cells.size(); ++i) evaluation.cells[i].merge(result.cells[i]);
}

void read_predictions(const Problem& problem, bool detailed, Evaluation& evaluation) {
  for (std::size_t datum = 0; datum < evaluation.predicted.size(); ++datum) {
    const auto cell = problem.cell_of(datum, detailed);
    if (!cell || *cell >= evaluation.cells.size()) continue;
    const Tally& tally = evaluation.cells[*cell];
    evaluation.predicted[datum] = tally.mean();
    if (!problem.model.stochastic) continue;
    evaluation.error[datum] = tally.sem();
    if (problem.target != TargetKind::histogram) continue;
    evaluation.predicted[datum] = loss::reached_or_rare(
        problem.comparison, tally.mean(), tally.count * static_cast<double>(problem.sizes[0]));
  }
}

void score(const Problem& problem, const Sampling& sampling, Evaluation& evaluation) {
  read_predictions(problem, sampling.detailed, evaluation);
  const std::size_t size_count = sizes_in_use(problem, sampling);
  for (const std::size_t datum : problem.comparison.fitted()) {
    if (problem.target == TargetKind::curve && problem.size_of(datum) >= size_count) continue;
    const double predicted = evaluation.predicted[datum];
    const double residual = problem.comparison.residual(datum, predicted);
    evaluation.residuals.push_back(residual);
    const double shaken = problem.comparison.residual(datum, predicted + evaluation.error[datum]);
    if (std::isfinite(shaken)) evaluation.noise += (shaken - residual) * (shaken - residual);
  }
  const double loss = dot(evaluation.residuals, evaluation.residuals);
  if (std::isfinite(loss)) {
    evaluation.loss = loss;
  } else {
    evaluation.problem = "the model is undefined or vanishes where the target does not";
  }
}

}  // namespace

Vector nominal_costs(const Problem& problem, const Vector& values) {
  Vector costs;
  for (const std::int64_t size : problem.sizes) {
    const auto nodes = static_cast<double>(size);
    const double edges = models::expected_edges(problem.model, values, size);
    const double paths = problem.target == TargetKind::curve ? 6e-6 * nodes * edges : 0;
    costs.push_back(0.2 + 0.01 * nodes + 0.05 * edges + paths);
  }
  return costs;
}

std::vector<Evaluation> Predictor::evaluate(const std::vector<Query>& queries) const {
  const Vector unknown(problem.comparison.data().size(), not_a_number);
  std::vector<Evaluation> evaluations;
  std::vector<Order> orders;
  std::vector<std::size_t> owners;
  for (const Query& query : queries) {
    evaluations.push_back({.values = query.values,
                           .problem = add_orders(problem, query, orders),
                           .predicted = unknown,
                           .error = unknown});
    owners.resize(orders.size(), evaluations.size() - 1);
  }
  const auto results = workforce.compute(orders);
  for (std::size_t i = 0; i < orders.size(); ++i) {
    Evaluation& evaluation = evaluations[owners[i]];
    if (evaluation.problem.empty()) absorb(problem, orders[i], results[i], evaluation);
  }
  for (std::size_t i = 0; i < queries.size(); ++i) {
    if (evaluations[i].problem.empty()) score(problem, queries[i].sampling, evaluations[i]);
  }
  return evaluations;
}

void Predictor::rescore(Evaluation& evaluation, const loss::Comparison& comparison) {
  if (evaluation.failed()) return;
  evaluation.residuals.clear();
  for (const std::size_t datum : comparison.fitted()) {
    evaluation.residuals.push_back(comparison.residual(datum, evaluation.predicted[datum]));
  }
  evaluation.loss = dot(evaluation.residuals, evaluation.residuals);
}

}  // namespace netfit::fit
