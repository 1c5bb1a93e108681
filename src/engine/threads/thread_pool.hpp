#pragma once

#include <map>
#include <memory>
#include <thread>
#include <vector>

#include "engine/batch.hpp"
#include "engine/clock.hpp"
#include "engine/threads/worker_queue.hpp"

namespace netfit::engine {

/// The computing threads of one rank, as its main thread sees them. They notify when they report.
class ThreadPool {
 public:
  ThreadPool(std::size_t threads, const EvaluatorFactory& factory,
             std::shared_ptr<Notifier> notifier);
  ~ThreadPool();

  /// Comes before the source's first batch.
  void introduce(std::size_t source, Job job);
  void assign(std::size_t thread, const Batch& batch);
  void recall(std::size_t thread);
  void forget(std::size_t source);

  /// The reports so far, with `worker` counting this rank's threads. Includes the finished part of
  /// any batch that has been silent for a while.
  std::vector<Report> collect(double now);
  /// Reports all that is finished and ends the threads. Never waits for a task: a thread that is
  /// inside one is left to end by itself.
  void halt();

 private:
  struct Outbox;

  std::shared_ptr<Outbox> outbox_;
  std::vector<std::shared_ptr<WorkerQueue>> queues_;
  std::vector<std::thread> threads_;
  std::map<std::size_t, Job> jobs_;
  double next_flush_ = 0;
};

}  // namespace netfit::engine
