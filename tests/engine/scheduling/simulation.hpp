// The real scheduler on a pretended cluster, against a simulated clock. Also used by bench/.
#pragma once

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "core/numbers.hpp"
#include "engine/scheduling/scheduler.hpp"
#include "timed_source.hpp"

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
                   const std::vector<TimedSource*>& sources)
      : tuning_(tuning),
        costs_(costs),
        tasks_(tuning_, {sources.begin(), sources.end()}),
        queues_(tuning.workers) {
    for (TimedSource* source : sources) {
      source->on_finished = [this](double seconds) {
        work_ += seconds;
        last_result_ = master_;
      };
    }
  }

  /// The rank neither computes nor answers between these times.
  void freeze(std::size_t rank, double from, double until = infinity) {
    freezes_[rank] = {from, until};
  }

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
  /// Work that was done twice, or that never came back, counts as none.
  double efficiency() const { return work_ / (seconds() * static_cast<double>(queues_.size())); }
  std::vector<Dealt> dealt;
  std::set<std::size_t> ever_silent;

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
  std::size_t rank_of(std::size_t worker) const { return worker / tuning_.local_workers; }
  /// What is due on a frozen rank happens when it thaws.
  void on_worker(std::size_t worker, double time, const std::function<void()>& event) {
    const auto frozen = freezes_.find(rank_of(worker));
    if (frozen != freezes_.end() && time >= frozen->second.first) {
      time = std::max(time, frozen->second.second);
    }
    if (std::isfinite(time)) events_.emplace(time, event);
  }
  void occupy_master(double seconds) {
    master_ = std::max(master_, now_) + seconds;
    if (master_ < next_save_) return;
    master_ += costs_.save;
    next_save_ = master_ + save_interval;
  }
  void send(std::size_t worker, const std::function<void()>& on_arrival) {
    occupy_master(costs_.master_per_message);
    on_worker(worker, master_ + latency(worker), on_arrival);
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

  void ping(std::size_t rank) override {
    send(rank * tuning_.local_workers, [this, rank] {
      events_.emplace(now_ + costs_.latency, [this, rank] {
        occupy_master(costs_.master_per_message);
        scheduler_.heard(rank);
        dispatch();
      });
    });
  }
  void set_silent(std::size_t rank, bool /*silent*/) override { ever_silent.insert(rank); }

  void begin_batch(std::size_t worker) {
    queues_[worker].since = now_;
    begin_task(worker);
  }
  void begin_task(std::size_t worker) {
    const WorkerQueue& thread = queues_[worker];
    const double seconds = (*thread.queue.front().batch.tasks)[thread.queue.front().next][0];
    const double flush_time = std::max(now_, thread.since + longest_silence);
    if (flush_time < now_ + seconds)
      on_worker(worker, flush_time, [=, this] { post_finished(worker); });
    on_worker(worker, now_ + seconds, [=, this] { end_task(worker); });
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
      scheduler_.heard(rank_of(report.worker));
      scheduler_.accept(report, master_);
      dispatch();
    });
  }

  engine::Tuning tuning_;
  Costs costs_;
  engine::TaskQueue tasks_;
  engine::Scheduler scheduler_{tuning_, tasks_, *this};
  std::vector<WorkerQueue> queues_;
  std::map<std::size_t, std::pair<double, double>> freezes_;
  std::multimap<double, std::function<void()>> events_;
  double now_ = 0, master_ = 0;  ///< the master's clock is ahead while it is busy
  double next_save_ = save_interval, review_ = 0, began_ = 0, last_result_ = 0, work_ = 0;
};

}  // namespace netfit::testing
