#pragma once

#include <functional>
#include <memory>
#include <set>
#include <vector>

#include "engine/clock.hpp"
#include "engine/mpi/ranks.hpp"
#include "engine/scheduling/scheduler.hpp"
#include "engine/threads/thread_pool.hpp"

namespace netfit::engine {

/// All the workers of one run, numbered rank by rank: the master's own threads and those of the
/// others.
class WorkerPool final : public Workers {
 public:
  struct Setup {
    std::size_t threads;  ///< on each rank
    const EvaluatorFactory& factory;
    const std::vector<TaskSource*>& sources;
    std::shared_ptr<Notifier> notifier;
    std::function<void(const std::string&)> note;
  };
  WorkerPool(Ranks& ranks, const Setup& setup);

  void assign(std::size_t worker, const Batch& batch) override;
  void recall(std::size_t worker) override;
  void ping(std::size_t rank) override;
  void set_silent(std::size_t rank, bool silent) override;
  void forget(std::size_t source);

  /// Hands over what has come, but never so much that free workers wait long for more. Returns
  /// the number of results.
  std::size_t collect(Scheduler& scheduler);
  /// How long the master may sleep before it next looks for messages.
  double pause(double now) const;

  /// After this, collect() brings the last results until halted().
  void halt();
  bool halted() const { return ranks_.halted(); }

 private:
  struct Introduction {
    Job job;
    std::set<std::size_t> ranks;
  };
  void introduce(std::size_t source, std::size_t rank);
  bool expecting() const;

  Ranks& ranks_;
  const std::size_t threads_;
  const std::vector<TaskSource*>& sources_;
  std::function<void(const std::string&)> note_;
  ThreadPool pool_;
  std::vector<Introduction> introductions_;
  Backoff backoff_;
  std::size_t tasks_away_ = 0;  ///< on other ranks
  double batch_seconds_ = 0;    ///< of the last batch sent there
  double next_look_ = 0;
  bool more_waiting_ = false;
};

}  // namespace netfit::engine
