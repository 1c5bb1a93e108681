#include "engine/worker_pool.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/numbers.hpp"

namespace netfit::engine {
namespace {

constexpr int reports_at_a_time = 32;
/// With no task away, only word of a signal can come.
constexpr double idle_look_interval = 0.02;

}  // namespace

WorkerPool::WorkerPool(Ranks& ranks, const Setup& setup)
    : ranks_(ranks),
      threads_(setup.threads),
      sources_(setup.sources),
      note_(setup.note),
      pool_(setup.threads, setup.factory, setup.notifier),
      introductions_(setup.sources.size()) {
  ranks_.begin_run(threads_);
}

void WorkerPool::introduce(std::size_t source, std::size_t rank) {
  auto& [job, ranks] = introductions_[source];
  if (!ranks.insert(rank).second) return;
  if (!job) job = std::make_shared<const std::string>(sources_[source]->job());
  if (rank == 0) {
    pool_.introduce(source, job);
  } else {
    ranks_.send(rank, message::Introduce{source, *job});
  }
}

void WorkerPool::assign(std::size_t worker, const Batch& batch) {
  const std::size_t rank = worker / threads_;
  introduce(batch.source, rank);
  if (rank == 0) return pool_.assign(worker, batch);
  ranks_.send(rank, message::Assign{worker % threads_, batch});
  tasks_away_ += batch.tasks->size();
  batch_seconds_ = batch.expected_seconds;
  backoff_.restart(uptime(), ranks_.busy() ? 0 : batch_seconds_);
}

void WorkerPool::recall(std::size_t worker) {
  const std::size_t rank = worker / threads_;
  if (rank == 0) return pool_.recall(worker);
  ranks_.send(rank, message::Recall{worker % threads_});
  backoff_.restart(uptime());
}

void WorkerPool::ping(std::size_t rank) { ranks_.send(rank, message::Ping{}); }

void WorkerPool::set_silent(std::size_t rank, bool silent) {
  if (!note_) return;
  note_(silent ? fmt::format("{} has been silent for {} s; its tasks go to other ranks",
                             ranks_.name(rank), Tuning::silent_seconds)
               : ranks_.name(rank) + " answers again");
}

void WorkerPool::forget(std::size_t source) {
  for (const std::size_t rank : introductions_[source].ranks) {
    if (rank == 0) {
      pool_.forget(source);
    } else {
      ranks_.send(rank, message::Forget{source});
    }
  }
  introductions_[source] = {};
}

std::size_t WorkerPool::collect(Scheduler& scheduler) {
  const double now = uptime();
  std::size_t results = 0;
  const auto accept = [&](const Report& report) {
    results += report.results.size();
    scheduler.accept(report, uptime());
  };
  for (const Report& report : pool_.collect(now)) accept(report);
  if (!expecting() && now < next_look_) return results;

  const bool was_busy = ranks_.busy();
  int reports = 0;
  for (; reports < reports_at_a_time; ++reports) {
    auto arrival = ranks_.receive();
    if (!arrival) break;
    scheduler.heard(arrival->rank);
    if (!arrival->report) continue;
    Report& report = *arrival->report;
    report.worker += arrival->rank * threads_;
    tasks_away_ -= report.results.size() + report.returned;
    accept(report);
  }
  more_waiting_ = reports == reports_at_a_time;
  next_look_ = now + idle_look_interval;
  if (reports > 0 || ranks_.busy() != was_busy) {
    backoff_.restart(uptime(), ranks_.busy() ? 0 : batch_seconds_);
  }
  return results;
}

bool WorkerPool::expecting() const {
  return tasks_away_ > 0 || more_waiting_ || !halted() || ranks_.busy();
}

double WorkerPool::pause(double now) const {
  if (ranks_.count() == 1) return infinity;
  if (more_waiting_) return 0;
  return expecting() ? backoff_.pause(now) : idle_look_interval;
}

void WorkerPool::halt() {
  ranks_.halt();
  pool_.halt();
  backoff_.restart(uptime());
}

}  // namespace netfit::engine
