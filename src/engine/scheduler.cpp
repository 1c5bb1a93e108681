#include "engine/scheduler.hpp"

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

std::size_t Scheduler::Slate::tasks() const {
  std::size_t sum = 0;
  for (const Loan& loan : loans) sum += loan.end - loan.next;
  return sum;
}

double Scheduler::Slate::expected_seconds() const {
  double sum = 0;
  for (const Loan& loan : loans) sum += loan.batch.expected_seconds;
  return sum;
}

Scheduler::Scheduler(const Tuning& tuning, Supply& supply, Workers& workers)
    : tuning_(tuning), supply_(supply), workers_(workers), slates_(tuning.workers) {
  for (std::size_t worker = tuning.workers; worker-- > 0;) refile(worker);
}

void Scheduler::accept(const Report& report, double now) {
  Slate& slate = slates_.at(report.worker);
  const auto loan =
      std::ranges::find(slate.loans, report.batch, [](const Loan& each) { return each.batch.id; });
  if (loan == slate.loans.end() ||
      report.results.size() + report.returned > loan->end - loan->next) {
    throw std::logic_error("a worker reported on tasks that it was not given");
  }
  supply_.settle(*loan, report);
  if (loan->next == loan->end) slate.loans.erase(loan);
  slate.heard = now;
  refile(report.worker);
}

double Scheduler::dispatch(double now) {
  for (auto stock = supply_.restock(); stock.tasks > 0; stock = supply_.restock()) {
    const auto worker = choose(stock, now);
    if (!worker) return infinity;
    Slate& slate = slates_[*worker];
    if (slate.loans.empty()) slate.heard = now;
    slate.loans.push_back(supply_.lend(stock));
    workers_.assign(*worker, slate.loans.back().batch);
    refile(*worker);
  }
  return idle_local_.empty() && idle_remote_.empty() ? infinity : recall_stuck(now);
}

std::optional<std::size_t> Scheduler::choose(const Supply::Stock& stock, double now) {
  if (!idle_local_.empty()) return pop_worker(idle_local_);
  if (stock.seconds < tuning_.round_trip_seconds * static_cast<double>(tuning_.local_workers)) {
    if (const auto worker = local_and_soon_free(now)) return worker;
  }
  if (!idle_remote_.empty()) return pop_worker(idle_remote_);
  // The last few tasks are better kept for whoever is free first.
  while (stock.tasks >= tuning_.workers && !with_room_.empty()) {
    const std::size_t worker = with_room_.front();
    with_room_.pop_front();
    slates_[worker].listed = false;
    if (has_room(slates_[worker])) return worker;
  }
  return std::nullopt;
}

std::optional<std::size_t> Scheduler::local_and_soon_free(double now) const {
  std::optional<std::size_t> best;
  double least = tuning_.round_trip_seconds;
  for (std::size_t worker = 0; worker < tuning_.local_workers; ++worker) {
    const Slate& slate = slates_[worker];
    const double wait = std::max(slate.expected_seconds(), now - slate.heard);
    if (wait < least && has_room(slate)) {
      best = worker;
      least = wait;
    }
  }
  return best;
}

bool Scheduler::has_room(const Slate& slate) const {
  if (slate.recalled || slate.loans.empty() || slate.loans.size() >= most_batches) return false;
  return slate.loans.size() < usual_batches ||
         slate.expected_seconds() < tuning_.round_trip_seconds;
}

void Scheduler::refile(std::size_t worker) {
  Slate& slate = slates_[worker];
  if (slate.loans.empty()) {
    slate.recalled = false;
    (worker < tuning_.local_workers ? idle_local_ : idle_remote_).push_back(worker);
  } else if (has_room(slate) && !std::exchange(slate.listed, true)) {
    with_room_.push_back(worker);
  }
  if (!slate.recalled && slate.tasks() > 1) {
    with_spare_tasks_.insert(worker);
  } else {
    with_spare_tasks_.erase(worker);
  }
}

double Scheduler::recall_stuck(double now) {
  const double worthwhile = round_trips_of_a_recall * tuning_.round_trip_seconds;
  double review = infinity;
  std::erase_if(with_spare_tasks_, [&](std::size_t worker) {
    Slate& slate = slates_[worker];
    const double overdue = slate.heard + worthwhile;
    slate.recalled = slate.expected_seconds() > worthwhile || now >= overdue;
    if (slate.recalled) {
      workers_.recall(worker);
    } else {
      review = std::min(review, overdue);
    }
    return slate.recalled;
  });
  return review;
}

}  // namespace netfit::engine
