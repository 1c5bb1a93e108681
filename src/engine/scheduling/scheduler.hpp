#pragma once

#include <deque>
#include <optional>
#include <set>
#include <vector>

#include "engine/batch.hpp"
#include "engine/scheduling/rank_monitor.hpp"
#include "engine/scheduling/task_queue.hpp"
#include "engine/scheduling/tuning.hpp"

namespace netfit::engine {

/// What the scheduler can tell workers to do. They answer with reports.
class Workers {
 public:
  virtual ~Workers() = default;
  virtual void assign(std::size_t worker, const Batch& batch) = 0;
  /// Asks for all of the worker's tasks but the one at hand.
  virtual void recall(std::size_t worker) = 0;
  /// Asks the rank for any message.
  virtual void ping(std::size_t rank) = 0;
  /// Tells that the rank has fallen silent, or has answered after that.
  virtual void set_silent(std::size_t rank, bool silent) = 0;
};

/// Decides which worker computes what. It has no clock, thread or MPI call of its own.
///
/// Each worker has one batch at hand and one queued, so it never waits for the master. Costs are
/// only estimates, so once a worker is left with nothing, unstarted tasks are recalled from the
/// others and dealt out again. The tasks of a rank that does not answer are copied for others.
class Scheduler {
 public:
  Scheduler(const Tuning& tuning, TaskQueue& tasks, Workers& workers);

  /// Comes first for every message from a rank.
  void heard(std::size_t rank);
  void accept(const Report& report, double now);
  /// Returns when to call again if nothing happens before, which may be never (infinity).
  double dispatch(double now);

 private:
  struct WorkerState {
    std::vector<InFlightBatch> batches;
    double heard = 0;       ///< when it last reported or began to work
    bool recalled = false;  ///< may be inside a long task, so gets nothing until it is idle
    bool listed = false;    ///< in `with_room_`

    std::size_t tasks() const;
    double expected_seconds() const;
  };

  std::size_t rank_of(std::size_t worker) const { return worker / tuning_.local_workers; }
  std::size_t first_worker(std::size_t rank) const { return rank * tuning_.local_workers; }
  bool any_idle() const { return !idle_local_.empty() || !idle_remote_.empty(); }

  void review_ranks(double now);
  void reissue(std::size_t rank);
  void deal(double now);
  std::optional<std::size_t> choose(const TaskQueue::Waiting& waiting, double now);
  std::optional<std::size_t> local_and_soon_free(double now) const;
  bool has_room(std::size_t worker) const;
  void update_lists(std::size_t worker);
  double recall_stuck(double now);

  const Tuning& tuning_;
  TaskQueue& tasks_;
  Workers& workers_;
  std::vector<WorkerState> states_;
  /// Stacks: the rank that worked last looks for messages most often.
  std::vector<std::size_t> idle_local_, idle_remote_;
  std::deque<std::size_t> with_room_;
  std::set<std::size_t> with_spare_tasks_;
  RankMonitor monitor_;
  std::set<std::size_t> late_ranks_;  ///< whose tasks have not been reissued
};

}  // namespace netfit::engine
