#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>

#include "engine/task_source.hpp"
#include "evaluate/executor.hpp"
#include "store/store.hpp"

namespace netfit::evaluate {

/// Where the waiting threads of a method meet the engine. The store serves as a cache, so a method
/// that is run again passes through what it did before without computing it.
class Dispatcher : public Executor {
 public:
  Dispatcher(store::Store& store, std::function<void()> wake)
      : store_(store), wake_(std::move(wake)) {}

  std::vector<Answer> compute(const std::vector<Order>& orders) override;
  void drain(TaskStream& stream) override;
  void announce(const std::string& activity) override;
  void check_stop() const override;

  // For the engine's thread.
  bool take(Numbers& task, double& cost);
  void finished(Row task, Row result);
  /// Returns what to tell the user, if anything.
  std::string failed(Row task, const std::string& message);
  engine::Progress progress() const;
  /// Makes every waiting and later call throw Stopped.
  void abandon();

 private:
  struct Request {
    const std::vector<Order>& orders;
    std::vector<Answer> answers;
    std::size_t missing;
    std::condition_variable ready;
  };
  struct Slot {
    Request* request;
    std::size_t index;
  };

  bool take_order(Numbers& task, double& cost);
  static void deliver(Slot slot, const Answer& answer);
  void deliver_to_all(Row task, const Answer& answer);
  void end_stream_if_done();

  store::Store& store_;
  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::deque<Slot> queue_;
  /// Two threads may want the same task, which is computed once.
  std::map<Numbers, std::vector<Slot>> out_;
  std::string activity_;
  std::atomic<bool> abandoned_ = false;

  std::atomic<TaskStream*> stream_ = nullptr;
  std::condition_variable stream_ended_;
  bool stream_started_ = false;
  std::uint64_t stream_tasks_out_ = 0;
  std::optional<engine::Progress> stream_progress_;  ///< of the last one that ended
};

}  // namespace netfit::evaluate
