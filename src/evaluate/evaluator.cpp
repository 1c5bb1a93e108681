#include "evaluate/evaluator.hpp"

#include <numeric>

#include "evaluate/side_by_side.hpp"

namespace netfit::evaluate {
namespace {

constexpr double task_microseconds = 10'000;

}  // namespace

std::vector<Tally> Ensemble::tallies() const {
  std::vector<Tally> cells(replicates.empty() ? 0 : replicates[0].size());
  for (std::size_t replicate = 0; replicate < replicates.size(); ++replicate) {
    for (auto cell = cells.begin(); const double value : replicates[replicate]) {
      add_replicate(*cell++, value);
    }
  }
  return cells;
}

Numbers costs_of(const models::Model& model, Row values, const models::Probe& probe) {
  Numbers costs(probe.places());
  const models::RecordMask records = records_of(probe.outputs);
  for (std::size_t place = 0; place < costs.size(); ++place) {
    const models::Cost cost = model.cost(values, probe.at_place(place), records);
    costs[place] = cost.microseconds - (probe.measuring.sources > 0 ? cost.saved_by_estimate : 0);
  }
  return costs;
}

/// Replicate r is measured at every place that wants more than r. The dearest come first.
void Evaluator::add_orders(const Query& query, std::vector<Order>& orders) const {
  const models::Model& model = *setup.model;
  Numbers costs = costs_of(model, query.values, *query.probe);
  std::partial_sum(costs.begin(), costs.end(), costs.begin());
  Measurement part{
      query.values, model.random ? query.stream : Stream{}, query.first, 0, query.records,
      *query.probe, query.controls && model.controls > 0};
  for (std::size_t places = costs.size(); places > 0; --places) {
    const double cost = costs[places - 1];
    const auto most =
        static_cast<std::int64_t>(query.records ? 1 : std::ceil(task_microseconds / cost));
    const std::int64_t end = model.random ? query.replicates[places - 1] : 1;
    for (; part.first < end; part.first += part.count) {
      part.count = std::min(most, end - part.first);
      Order& order = orders.emplace_back();
      part.encode(model, places, order.task);
      Measurement::key_of(model, order.task, order.key);
      order.cost = cost * static_cast<double>(part.count);
    }
  }
}

Ensemble Evaluator::evaluate_here(const Query& query) {
  executor.check_stop();
  const std::lock_guard lock(mutex_);
  Ensemble ensemble;
  try {
    worker_.append_cells(query.values, *query.probe, ensemble.replicates.values);
    ensemble.replicates.ends = {ensemble.replicates.values.size()};
  } catch (const models::Undefined& why) {
    ensemble = {.problem = why.what()};
  }
  return ensemble;
}

std::vector<Ensemble> Evaluator::evaluate(const std::vector<Query>& queries) {
  const models::Model& model = *setup.model;
  std::vector<Ensemble> ensembles(queries.size());
  std::vector<Order> orders;
  std::vector<std::size_t> owners;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    const Query& query = queries[i];
    const double last = query.probe->at_place(query.probe->places() - 1);
    if (model.quick && !query.records) {
      ensembles[i] = evaluate_here(query);
    } else if (auto refusal = model.refusal(query.values, last, setup.max_edges)) {
      ensembles[i].problem = std::move(*refusal);
    } else {
      add_orders(query, orders);
      ensembles[i].controls.resize(query.controls ? model.controls * query.probe->places() : 0);
      owners.resize(orders.size(), i);
    }
  }
  if (orders.empty()) return ensembles;
  Measurement part;
  for (std::size_t i = 0; const auto& [result, failure] : executor.compute(orders)) {
    Ensemble& ensemble = ensembles[owners[i]];
    part.decode(model, orders[i++].task);
    if (!failure.empty()) note_failure("at " + model.describe(part.values) + ": " + failure);
    auto problem = failure.empty() ? why_undefined(result) : "a task failed";
    if (problem && ensemble.problem.empty()) ensemble = {.problem = std::move(*problem)};
    if (!ensemble.problem.empty()) continue;
    const Row controls = Row(result).last(part.controls ? model.controls * part.probe.places() : 0);
    std::transform(controls.begin(), controls.end(), ensemble.controls.begin(),
                   ensemble.controls.begin(), std::plus{});
    const std::size_t width = (result.size() - controls.size()) / part.count;
    for (std::int64_t r = 0; r < part.count; ++r)
      ensemble.replicates.push_back(Row(result).subspan(r * width, width));
  }
  return ensembles;
}

std::vector<Numbers> Evaluator::map(const Routine& routine, const std::vector<Numbers>& arguments) {
  if (setup.model->quick) return map_on_workers(routine, arguments);
  std::vector<Numbers> results(arguments.size());
  side_by_side(results.size(),
               [&](std::size_t i) { routine.run(*this, arguments[i], results[i]); });
  return results;
}

std::vector<Numbers> Evaluator::map_on_workers(const Routine& routine,
                                               const std::vector<Numbers>& arguments) {
  std::vector<Numbers> results(arguments.size());
  std::vector<Order> orders;
  for (Numbers task : arguments) {
    task.push_back(routine.id);
    orders.push_back({task, task, routine.microseconds});
  }
  for (std::size_t i = 0; Answer & answer : executor.compute(orders)) {
    if (!answer.failure.empty()) note_failure(answer.failure);
    results[i++] = std::move(answer.result);
  }
  return results;
}

void Evaluator::note_failure(const std::string& message) {
  const std::lock_guard lock(mutex_);
  if (failure_.empty()) failure_ = message;
}

std::string Evaluator::failure() const {
  const std::lock_guard lock(mutex_);
  return failure_;
}

}  // namespace netfit::evaluate
