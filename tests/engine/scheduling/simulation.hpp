// The real scheduler on a pretended cluster, against a simulated clock. Also used by bench/.
#pragma once

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "engine/scheduling/scheduler.hpp"

namespace netfit::testing {

/// A task's first number is the seconds that it takes. Results are empty.
class SimulatedCluster : engine::Workers {
 public:
  struct Costs {
    double latency = 0;  ///< one way, to or from another rank
    double master_per_message = 0;
    double master_per_result = 0;
    double save = 0;  ///< for which the master is deaf, every two seconds
  };
  struct Dealt {
    std::size_t worker, source, tasks;
  };

  SimulatedCluster(const engine::Tuning& tuning, const Costs& costs,
                   const std::vector<engine::TaskSource*>& sources)
      : tuning_(tuning), costs_(costs), tasks_(tuning_, sources), queues_(tuning.workers) {}

  /// Until nothing more happens. Can be called again once the sources have more to give.
  void run(std::size_t woken_source = 0) {
    began_ = now_;
    tasks_.wake(woken_source);
    dispatch();
    while (!events_.empty()) {
      auto event = events_.extract(events_.begin());
      now_ = event.key();
      event.mapped()();
    }
  }

  /// From the start of the last run() until its last result reached its source.
  double seconds() const { return last_result_ - began_; }
  double efficiency() const { return work_ / (seconds() * static_cast<double>(queues_.size())); }
  std::vector<Dealt> dealt;

 private:
  static constexpr double save_interval = 2, longest_silence = 1;

  struct Queued {
    engine::Batch batch;
    std::size_t next, end;
  };
  struct WorkerQueue {
    std::deque<Queued> queue;
    engine::Report report;
    double since = 0;
  };

  double latency(std::size_t worker) const {
    return worker < tuning_.local_workers ? 0 : costs_.latency;
  }
  void occupy_master(double seconds) {
    master_ = std::max(master_, now_) + seconds;
    if (master_ < next_save_) return;
    master_ += costs_.save;
    next_save_ = master_ + save_interval;
  }
  void send(std::size_t worker, const std::function<void()>& on_arrival) {
    occupy_master(costs_.master_per_message);
    events_.emplace(master_ + latency(worker), on_arrival);
  }
  void dispatch() {
    occupy_master(0);
    const double review = scheduler_.dispatch(master_);
    if (std::isfinite(review) && review != review_) events_.emplace(review, [this] { dispatch(); });
    review_ = review;
  }

  void assign(std::size_t worker, const engine::Batch& batch) override {
    dealt.push_back({worker, batch.source, batch.tasks->size()});
    send(worker, [this, worker, batch] {
      queues_[worker].queue.push_back({batch, 0, batch.tasks->size()});
      if (queues_[worker].queue.size() == 1) begin_batch(worker);
    });
  }
  void recall(std::size_t worker) override {
    send(worker, [this, worker] {
      auto& queue = queues_[worker].queue;
      if (queue.empty()) return;
      post_finished(worker);
      for (Queued& entry : queue) {
        const std::size_t kept = &entry == &queue.front() ? entry.next + 1 : 0;
        if (kept < entry.end) post({worker, entry.batch.id, {}, {}, 0, entry.end - kept});
        entry.end = kept;
      }
      queue.resize(1);
    });
  }

  void begin_batch(std::size_t worker) {
    queues_[worker].since = now_;
    begin_task(worker);
  }
  void begin_task(std::size_t worker) {
    const WorkerQueue& thread = queues_[worker];
    const double seconds = (*thread.queue.front().batch.tasks)[thread.queue.front().next][0];
    work_ += seconds;
    const double flush_time = std::max(now_, thread.since + longest_silence);
    if (flush_time < now_ + seconds)
      events_.emplace(flush_time, [=, this] { post_finished(worker); });
    events_.emplace(now_ + seconds, [=, this] { end_task(worker); });
  }
  void end_task(std::size_t worker) {
    WorkerQueue& thread = queues_[worker];
    thread.report.results.push_back({});
    if (++thread.queue.front().next < thread.queue.front().end) return begin_task(worker);
    post_finished(worker);
    thread.queue.pop_front();
    if (!thread.queue.empty()) begin_batch(worker);
  }
  void post_finished(std::size_t worker) {
    WorkerQueue& thread = queues_[worker];
    if (thread.report.results.empty()) return;
    post({worker, thread.queue.front().batch.id, thread.report.results, {}, now_ - thread.since});
    thread.report = {};
    thread.since = now_;
  }
  void post(const engine::Report& report) {
    events_.emplace(now_ + latency(report.worker), [this, report] {
      occupy_master(costs_.master_per_message +
                    costs_.master_per_result * static_cast<double>(report.results.size()));
      scheduler_.accept(report, master_);
      last_result_ = master_;
      dispatch();
    });
  }

  engine::Tuning tuning_;
  Costs costs_;
  engine::TaskQueue tasks_;
  engine::Scheduler scheduler_{tuning_, tasks_, *this};
  std::vector<WorkerQueue> queues_;
  std::multimap<double, std::function<void()>> events_;
  double now_ = 0, master_ = 0;  ///< the master's clock is ahead while it is busy
  double next_save_ = save_interval, review_ = 0, began_ = 0, last_result_ = 0, work_ = 0;
};

}  // namespace netfit::testing
