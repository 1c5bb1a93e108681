#include "engine/threads/thread_pool.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include "core/error.hpp"

namespace netfit::engine {
namespace {

constexpr double flush_interval = 0.25;
constexpr double longest_silence = 1;

}  // namespace

struct ThreadPool::Outbox {
  std::shared_ptr<Notifier> notifier;
  std::mutex mutex;
  std::vector<Report> reports;

  void put(Report report) {
    {
      const std::lock_guard lock(mutex);
      reports.push_back(std::move(report));
    }
    notifier->notify();
  }
};

ThreadPool::ThreadPool(std::size_t threads, const EvaluatorFactory& factory,
                       std::shared_ptr<Notifier> notifier)
    : outbox_(std::make_shared<Outbox>()) {
  outbox_->notifier = std::move(notifier);
  queues_.reserve(threads);
  for (std::size_t thread = 0; thread < threads; ++thread) {
    queues_.push_back(
        std::make_shared<WorkerQueue>(factory, [outbox = outbox_, thread](Report report) {
          report.worker = thread;
          outbox->put(std::move(report));
        }));
  }
  threads_.reserve(threads);
  try {
    for (const auto& queue : queues_) {
      threads_.emplace_back([queue] {
        // The thread that hands out work may share this core, and all workers wait for it.
        constexpr int step_back = 3;
        std::ignore = nice(step_back);
        queue->work();
      });
    }
  } catch (const std::system_error& error) {
    halt();
    throw Failure(fmt::format("cannot start {} threads ({}); ask for fewer with --threads", threads,
                              error.what()));
  }
}

ThreadPool::~ThreadPool() { halt(); }

void ThreadPool::introduce(std::size_t source, Job job) { jobs_[source] = std::move(job); }

void ThreadPool::assign(std::size_t thread, const Batch& batch) {
  queues_.at(thread)->assign(batch, jobs_.at(batch.source));
}

void ThreadPool::recall(std::size_t thread) { queues_.at(thread)->recall(); }

void ThreadPool::forget(std::size_t source) {
  jobs_.erase(source);
  for (const auto& queue : queues_) queue->forget(source);
}

std::vector<Report> ThreadPool::collect(double now) {
  if (now >= next_flush_) {
    next_flush_ = now + flush_interval;
    for (const auto& queue : queues_) queue->flush(next_flush_ - longest_silence);
  }
  const std::lock_guard lock(outbox_->mutex);
  return std::exchange(outbox_->reports, {});
}

void ThreadPool::halt() {
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
    if (queues_[thread]->close()) threads_[thread].detach();
  }
  for (std::thread& thread : threads_) {
    if (thread.joinable()) thread.join();
  }
  threads_.clear();
  queues_.clear();
}

}  // namespace netfit::engine
