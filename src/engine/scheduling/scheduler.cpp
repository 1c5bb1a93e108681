#include "engine/scheduling/scheduler.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/numbers.hpp"

namespace netfit::engine {
namespace {

constexpr std::size_t usual_batches = 2;
/// Many sources with a few quick tasks each need a longer queue to keep a worker busy.
constexpr std::size_t most_batches = 64;
/// Recalled tasks travel to the master and out again, so they must be worth that much.
constexpr double round_trips_of_a_recall = 2;

std::size_t pop_worker(std::vector<std::size_t>& stack) {
  const std::size_t worker = stack.back();
  stack.pop_back();
  return worker;
}

}  // namespace

std::size_t Scheduler::WorkerState::tasks() const {
  std::size_t sum = 0;
  for (const InFlightBatch& sent : batches) sum += sent.end - sent.next;
  return sum;
}

double Scheduler::WorkerState::expected_seconds() const {
  double sum = 0;
  for (const InFlightBatch& sent : batches) sum += sent.batch.expected_seconds;
  return sum;
}

Scheduler::Scheduler(const Tuning& tuning, TaskQueue& tasks, Workers& workers)
    : tuning_(tuning), tasks_(tasks), workers_(workers), states_(tuning.workers), monitor_(tuning) {
  for (std::size_t worker = tuning.workers; worker-- > 0;) update_lists(worker);
}

void Scheduler::heard(std::size_t rank) {
  const RankMonitor::Health was = monitor_.health(rank);
  monitor_.heard(rank);
  if (was < RankMonitor::Health::late) return;
  if (was == RankMonitor::Health::silent) workers_.set_silent(rank, false);
  late_ranks_.erase(rank);
  for (auto worker = first_worker(rank); rank_of(worker) == rank; ++worker) update_lists(worker);
}

void Scheduler::accept(const Report& report, double now) {
  WorkerState& state = states_.at(report.worker);
  const auto sent = std::ranges::find(state.batches, report.batch,
                                      [](const InFlightBatch& each) { return each.batch.id; });
  if (sent == state.batches.end() ||
      report.results.size() + report.returned > sent->end - sent->next) {
    throw std::logic_error("a worker reported on tasks that it was not given");
  }
  tasks_.accept(*sent, report);
  if (sent->next == sent->end) {
    state.batches.erase(sent);
    monitor_.batch_ended(rank_of(report.worker));
  }
  state.heard = now;
  update_lists(report.worker);
}

double Scheduler::dispatch(double now) {
  review_ranks(now);
  deal(now);
  while (any_idle() && !late_ranks_.empty()) {
    reissue(*late_ranks_.begin());
    deal(now);
  }
  if (!any_idle()) return monitor_.next_review();
  return std::min(recall_stuck(now), monitor_.next_review());
}

void Scheduler::review_ranks(double now) {
  bool any_late = false;
  for (const auto& [rank, health] : monitor_.review(now, any_idle())) {
    if (health == RankMonitor::Health::pinged) {
      workers_.ping(rank);
    } else if (health == RankMonitor::Health::late) {
      late_ranks_.insert(rank);
      any_late = true;
    } else {
      workers_.set_silent(rank, true);
      reissue(rank);
    }
  }
  if (!any_late) return;
  std::erase_if(idle_remote_, [this](auto worker) { return !monitor_.answers(rank_of(worker)); });
}

void Scheduler::reissue(std::size_t rank) {
  late_ranks_.erase(rank);
  for (auto worker = first_worker(rank); rank_of(worker) == rank; ++worker) {
    for (InFlightBatch& sent : states_[worker].batches) tasks_.reissue(sent);
  }
}

void Scheduler::deal(double now) {
  for (auto waiting = tasks_.refill(); waiting.tasks > 0; waiting = tasks_.refill()) {
    const auto worker = choose(waiting, now);
    if (!worker) return;
    WorkerState& state = states_[*worker];
    if (state.batches.empty()) state.heard = now;
    state.batches.push_back(tasks_.next_batch(waiting));
    monitor_.batch_sent(rank_of(*worker));
    workers_.assign(*worker, state.batches.back().batch);
    update_lists(*worker);
  }
}

std::optional<std::size_t> Scheduler::choose(const TaskQueue::Waiting& waiting, double now) {
  if (!idle_local_.empty()) return pop_worker(idle_local_);
  if (waiting.seconds < tuning_.round_trip_seconds * static_cast<double>(tuning_.local_workers)) {
    if (const auto worker = local_and_soon_free(now)) return worker;
  }
  if (!idle_remote_.empty()) return pop_worker(idle_remote_);
  // The last few tasks are better kept for whoever is free first.
  while (waiting.tasks >= tuning_.workers && !with_room_.empty()) {
    const std::size_t worker = with_room_.front();
    with_room_.pop_front();
    states_[worker].listed = false;
    if (has_room(worker)) return worker;
  }
  return std::nullopt;
}

std::optional<std::size_t> Scheduler::local_and_soon_free(double now) const {
  std::optional<std::size_t> best;
  double least = tuning_.round_trip_seconds;
  for (std::size_t worker = 0; worker < tuning_.local_workers; ++worker) {
    const WorkerState& state = states_[worker];
    const double wait = std::max(state.expected_seconds(), now - state.heard);
    if (wait < least && has_room(worker)) {
      best = worker;
      least = wait;
    }
  }
  return best;
}

bool Scheduler::has_room(std::size_t worker) const {
  const WorkerState& state = states_[worker];
  if (!monitor_.answers(rank_of(worker))) return false;
  if (state.recalled || state.batches.empty() || state.batches.size() >= most_batches) return false;
  return state.batches.size() < usual_batches ||
         state.expected_seconds() < tuning_.round_trip_seconds;
}

void Scheduler::update_lists(std::size_t worker) {
  WorkerState& state = states_[worker];
  if (state.batches.empty()) {
    state.recalled = false;
    (worker < tuning_.local_workers ? idle_local_ : idle_remote_).push_back(worker);
  } else if (has_room(worker) && !std::exchange(state.listed, true)) {
    with_room_.push_back(worker);
  }
  if (!state.recalled && state.tasks() > 1) {
    with_spare_tasks_.insert(worker);
  } else {
    with_spare_tasks_.erase(worker);
  }
}

double Scheduler::recall_stuck(double now) {
  const double worthwhile = round_trips_of_a_recall * tuning_.round_trip_seconds;
  double review = infinity;
  std::erase_if(with_spare_tasks_, [&](std::size_t worker) {
    WorkerState& state = states_[worker];
    const double overdue = state.heard + worthwhile;
    state.recalled = state.expected_seconds() > worthwhile || now >= overdue;
    if (state.recalled) {
      workers_.recall(worker);
    } else {
      review = std::min(review, overdue);
    }
    return state.recalled;
  });
  return review;
}

}  // namespace netfit::engine
