#include "engine/scheduling/task_queue.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace netfit::engine {
namespace {

/// Near the end a batch is this part of one worker's even share of what waits.
constexpr double part_of_share = 0.5;

/// A guess of zero, infinity or NaN must not spoil the sums.
double usable_cost(double guess) {
  constexpr double least = 1e-100, most = 1e100;
  return guess > least ? std::min(guess, most) : least;
}

}  // namespace

TaskQueue::TaskQueue(const Tuning& tuning, const std::vector<TaskSource*>& sources)
    : tuning_(tuning) {
  sources_.reserve(sources.size());
  for (TaskSource* source : sources) {
    sources_.push_back({source, CostModel(tuning), {}, source->progress().total == 0});
    wake(sources_.size() - 1);
  }
}

void TaskQueue::wake(std::size_t source) {
  if (sources_[source].retired) return;
  sources_[source].drained = false;
  if (sources_[source].out == 0) maybe_done_.push_back(source);
  make_ready(source);
}

void TaskQueue::make_ready(std::size_t source) {
  SourceState& state = sources_[source];
  if (std::exchange(state.ready, true)) return;
  ready_.emplace(state.open_ended ? Priority(false, ++turns_) : Priority(true, source), source);
}

double TaskQueue::batches_in(const SourceState& state) const {
  const auto tasks = static_cast<double>(state.backlog.size());
  const double by_time = state.backlog.cost() / state.cost_model.cost_within(tuning_.batch_seconds);
  return std::clamp(by_time, tasks / static_cast<double>(state.cost_model.batch_tasks()), tasks);
}

void TaskQueue::fill(SourceState& state, double batches) {
  const auto least_tasks = static_cast<std::size_t>(std::ceil(batches));
  const std::size_t most_tasks = least_tasks * state.cost_model.batch_tasks();
  const double most_cost = state.cost_model.cost_within(batches * tuning_.batch_seconds);
  Backlog& backlog = state.backlog;
  while (backlog.size() < least_tasks ||
         (backlog.size() < most_tasks && backlog.cost() < most_cost)) {
    task_.clear();
    double cost = 1;
    state.drained = !state.source->take(task_, cost);
    if (state.drained) return;
    backlog.push(task_, usable_cost(cost), ++last_task_id_);
    ++state.out;
  }
}

TaskQueue::Waiting TaskQueue::refill() {
  const double wanted = tuning_.lookahead * static_cast<double>(tuning_.workers);
  Waiting waiting;
  for (auto entry = ready_.begin(); entry != ready_.end() && waiting.batches + 1 <= wanted;) {
    SourceState& state = sources_[entry->second];
    if (!state.drained) fill(state, wanted - waiting.batches);
    if (state.backlog.size() == 0) {
      if (state.out == 0 && !state.retired) maybe_done_.push_back(entry->second);
      state.ready = false;
      entry = ready_.erase(entry);
      continue;
    }
    waiting.tasks += state.backlog.size();
    waiting.seconds += state.cost_model.seconds(state.backlog.cost(), state.backlog.size());
    waiting.batches += batches_in(state);
    ++entry;
  }
  return waiting;
}

CostedTasks TaskQueue::cut(SourceState& state, const Waiting& waiting) const {
  Backlog& backlog = state.backlog;
  const CostModel& cost_model = state.cost_model;
  const double mean_seconds =
      cost_model.seconds(backlog.cost() / static_cast<double>(backlog.size()), 1);
  if (state.drained && mean_seconds > tuning_.least_batch_seconds) backlog.favour_costly();

  const double part = part_of_share * waiting.batches / static_cast<double>(tuning_.workers);
  if (part >= 1)
    return backlog.pop(cost_model.batch_tasks(), cost_model.cost_within(tuning_.batch_seconds));

  const double full_seconds =
      std::min(tuning_.batch_seconds, static_cast<double>(cost_model.batch_tasks()) * mean_seconds);
  const double seconds = std::max(tuning_.least_batch_seconds, part * full_seconds);
  // Shared by count too, or tasks wrongly guessed to be free would pass from hand to hand as one.
  const std::size_t share = std::max(1 + waiting.tasks / tuning_.workers,
                                     cost_model.tasks_within(tuning_.least_batch_seconds));
  return backlog.pop(std::min(cost_model.batch_tasks(), share), cost_model.cost_within(seconds));
}

InFlightBatch TaskQueue::next_batch(const Waiting& waiting) {
  const std::size_t source = ready_.begin()->second;
  SourceState& state = sources_[source];
  auto [rows, costs, ids] = cut(state, waiting);
  if (state.open_ended) {
    ready_.erase(ready_.begin());
    state.ready = false;
    make_ready(source);
  }
  const std::size_t tasks = costs.size();
  const double expected = state.cost_model.seconds(std::reduce(costs.begin(), costs.end()), tasks);
  return {{++last_batch_id_, source, expected, std::make_shared<const Rows>(std::move(rows))},
          std::move(costs),
          std::move(ids),
          0,
          tasks};
}

bool TaskQueue::SourceState::handed_back(std::uint64_t id) const {
  const auto found = copied.find(id);
  return retired || (found != copied.end() && found->second);
}

bool TaskQueue::SourceState::hand_back(std::uint64_t id) {
  if (handed_back(id)) return false;
  if (copied.contains(id)) copied[id] = true;
  --out;
  return true;
}

void TaskQueue::accept(InFlightBatch& sent, const Report& report) {
  SourceState& state = sources_[sent.batch.source];
  const Rows& tasks = *sent.batch.tasks;
  auto next_fault = report.faults.begin();
  double cost = 0;
  for (std::size_t i = 0; i < report.results.size(); ++i, ++sent.next) {
    cost += sent.costs[sent.next];
    const bool failed = next_fault != report.faults.end() && next_fault->index == i;
    const Fault* fault = failed ? &*next_fault++ : nullptr;
    if (!state.hand_back(sent.ids[sent.next])) continue;
    if (fault != nullptr) {
      state.source->failed(tasks[sent.next], fault->message);
    } else {
      state.source->finished(tasks[sent.next], report.results[i]);
    }
  }
  sent.end -= report.returned;
  // A reissued batch is in the backlog already, and its times are those of a frozen rank.
  if (!sent.reissued) {
    state.cost_model.learn(report, cost);
    for (std::size_t i = sent.end; i < sent.end + report.returned; ++i) {
      if (!state.handed_back(sent.ids[i])) state.backlog.push(tasks[i], sent.costs[i], sent.ids[i]);
    }
  }
  wake(sent.batch.source);
}

void TaskQueue::reissue(InFlightBatch& sent) {
  if (std::exchange(sent.reissued, true)) return;
  SourceState& state = sources_[sent.batch.source];
  for (std::size_t i = sent.next; i < sent.end; ++i) {
    if (state.handed_back(sent.ids[i])) continue;
    state.copied[sent.ids[i]] = false;
    state.backlog.push((*sent.batch.tasks)[i], sent.costs[i], sent.ids[i]);
  }
  wake(sent.batch.source);
}

std::optional<std::size_t> TaskQueue::next_completed() {
  while (!maybe_done_.empty()) {
    const std::size_t source = maybe_done_.back();
    maybe_done_.pop_back();
    SourceState& state = sources_[source];
    if (state.retired || state.out > 0 || !state.source->done()) continue;
    state.retired = state.drained = true;
    state.backlog = {};
    state.copied = {};
    return source;
  }
  return std::nullopt;
}

}  // namespace netfit::engine
