#include "engine/worker_pool.hpp"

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

void WorkerPool::collect(const std::function<void(const Report&)>& accept) {
  const double now = uptime();
  for (const Report& report : pool_.collect(now)) accept(report);
  if (!expecting() && now < next_look_) return;

  const bool was_busy = ranks_.busy();
  int reports = 0;
  for (; reports < reports_at_a_time; ++reports) {
    auto arrival = ranks_.receive();
    if (!arrival) break;
    Report& report = arrival->report;
    report.worker += arrival->rank * threads_;
    tasks_away_ -= report.results.size() + report.returned;
    accept(report);
  }
  more_waiting_ = reports == reports_at_a_time;
  next_look_ = now + idle_look_interval;
  if (reports > 0 || ranks_.busy() != was_busy) {
    backoff_.restart(uptime(), ranks_.busy() ? 0 : batch_seconds_);
  }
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
