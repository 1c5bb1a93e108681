#include "engine/threads/worker_queue.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "engine/clock.hpp"

namespace netfit::engine {
namespace {

/// Short enough for a string to hold without allocating.
constexpr const char* out_of_memory = "out of memory";

}  // namespace

WorkerQueue::WorkerQueue(EvaluatorFactory factory, std::function<void(Report)> post)
    : factory_(std::move(factory)), post_(std::move(post)) {}

void WorkerQueue::work() {
  Lock lock(mutex_);
  while (!closed_) {
    if (!forgotten_.empty()) {
      const auto sources = std::exchange(forgotten_, {});
      lock.unlock();
      for (const std::size_t source : sources) evaluators_.erase(source);
      lock.lock();
    } else if (!queue_.empty()) {
      work_through(lock);
    } else {
      changed_.wait(lock);
    }
  }
  lock.unlock();
  evaluators_.clear();
}

void WorkerQueue::work_through(Lock& lock) {
  Entry& entry = queue_.front();
  Evaluator& evaluator = evaluators_[entry.batch.source];
  computing_ = true;
  timed_from_ = uptime();
  while (entry.next < entry.end && !closed_) {
    const Row task = (*entry.batch.tasks)[entry.next];
    lock.unlock();
    auto fault = compute(entry, task, evaluator);
    lock.lock();
    record(std::move(fault));
    ++entry.next;
  }
  if (!closed_) post_finished();
  computing_ = false;
  queue_.pop_front();
}

std::optional<std::string> WorkerQueue::compute(const Entry& entry, Row task,
                                                Evaluator& evaluator) {
  result_.clear();
  try {
    try {
      if (!evaluator) {
        const double began = uptime();
        evaluator = factory_(*entry.job);
        const Lock lock(mutex_);
        timed_from_ += uptime() - began;  // paid once, so no part of a task's cost
      }
      evaluator(task, result_);
      return std::nullopt;
    } catch (...) {
      // It may be left in any state, and may hold the memory that ran out.
      evaluator = nullptr;
      result_ = std::vector<double>();
      throw;
    }
  } catch (const std::bad_alloc&) {
    return out_of_memory;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "unknown error";
  }
}

void WorkerQueue::record(std::optional<std::string> fault) {
  Rows& results = report_.results;
  const std::size_t values_before = results.values.size();
  try {
    if (results.empty()) make_room();
    results.push_back(result_);
  } catch (const std::bad_alloc&) {
    result_ = std::vector<double>();
    results.values.resize(values_before);
    results.push_back({});
    fault = out_of_memory;
  }
  if (fault) report_.faults.push_back({results.size() - 1, std::move(*fault)});
}

/// For the rest of the batch, if its results are as long as this one: growing would copy them.
void WorkerQueue::make_room() {
  constexpr std::size_t most_values = 1 << 18;
  const std::size_t tasks = queue_.front().end - queue_.front().next;
  report_.results.ends.reserve(tasks);
  report_.results.values.reserve(std::min(tasks * result_.size(), most_values));
}

void WorkerQueue::post_finished() {
  if (report_.results.empty()) return;
  const double now = uptime();
  report_.batch = queue_.front().batch.id;
  report_.seconds = now - std::exchange(timed_from_, now);
  post_(std::exchange(report_, {}));
}

void WorkerQueue::assign(const Batch& batch, Job job) {
  {
    const Lock lock(mutex_);
    queue_.push_back({batch, std::move(job), 0, batch.tasks->size()});
  }
  changed_.notify_one();
}

void WorkerQueue::flush(double time) {
  const Lock lock(mutex_);
  if (timed_from_ < time) post_finished();
}

void WorkerQueue::recall() {
  const Lock lock(mutex_);
  if (queue_.empty()) return;
  post_finished();
  for (Entry& entry : queue_) {
    const std::size_t kept = &entry == &queue_.front() ? entry.next + 1 : 0;
    if (kept < entry.end) post_({.batch = entry.batch.id, .returned = entry.end - kept});
    entry.end = kept;
  }
  queue_.resize(1);
}

void WorkerQueue::forget(std::size_t source) {
  {
    const Lock lock(mutex_);
    forgotten_.push_back(source);
  }
  changed_.notify_one();
}

bool WorkerQueue::close() {
  const Lock lock(mutex_);
  if (!std::exchange(closed_, true)) post_finished();
  changed_.notify_one();
  return computing_;
}

}  // namespace netfit::engine
