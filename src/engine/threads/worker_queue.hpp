#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/batch.hpp"
#include "engine/task_source.hpp"

namespace netfit::engine {

using Job = std::shared_ptr<const std::string>;

/// The work of one computing thread. The thread locks it only between tasks, so the rank's
/// main thread can take finished results and unstarted tasks from it at any time.
class WorkerQueue {
 public:
  /// `post` is called on either thread, and gets the reports of a batch in order.
  WorkerQueue(EvaluatorFactory factory, std::function<void(Report)> post);

  /// The computing thread's whole life. Returns after close(), once the task at hand has ended.
  void work();

  void assign(const Batch& batch, Job job);
  /// Posts what is finished of the batch at hand, if that has waited since before `time`.
  void flush(double time);
  /// Gives back every task but the one at hand.
  void recall();
  /// Drops the source's evaluator.
  void forget(std::size_t source);
  /// Posts what is finished and drops the rest. Returns whether a task is still being computed.
  bool close();

 private:
  struct Entry {
    Batch batch;
    Job job;
    std::size_t next = 0;  ///< the task at hand
    std::size_t end = 0;
  };
  using Lock = std::unique_lock<std::mutex>;

  void work_through(Lock& lock);
  std::optional<std::string> compute(const Entry& entry, Row task, Evaluator& evaluator);
  void record(std::optional<std::string> fault);
  void make_room();
  void post_finished();

  const EvaluatorFactory factory_;
  const std::function<void(Report)> post_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Entry> queue_;  ///< the front one is at hand
  std::vector<std::size_t> forgotten_;
  Report report_;
  double timed_from_ = 0;
  bool computing_ = false;
  bool closed_ = false;

  // The computing thread's own.
  std::map<std::size_t, Evaluator> evaluators_;
  std::vector<double> result_;
};

}  // namespace netfit::engine
