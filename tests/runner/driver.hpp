#pragma once

#include <set>
#include <utility>

#include "core/csv_writer.hpp"
#include "runner/runner.hpp"
#include "runner/stored_run.hpp"
#include "support/catch.hpp"

namespace netfit::runner {

/// Stands in for the engine, on the calling thread: answers tasks, the latest first.
class Driver {
 public:
  Driver(const study::Study& study, store::Store& store)
      : evaluator(workers_of()(study::to_job(study))),
        run(study, store, methods::method_for(study),
            [this](const std::string& note) { notes += note; }) {}

  /// Until it is done or has answered `limit` tasks. Gives those.
  std::set<Numbers> drive(std::size_t limit = SIZE_MAX) {
    run.start([this] {
      const std::lock_guard lock(mutex_);
      woken_ = true;
      wake_.notify_one();
    });
    std::set<Numbers> answered;
    while (!run.done() && answered.size() < limit) {
      auto tasks = await_tasks();
      for (; !tasks.empty() && answered.size() < limit; tasks.pop_back()) {
        REQUIRE(answered.insert(tasks.back()).second);
        answer(tasks.back());
      }
    }
    return answered;
  }

 private:
  std::vector<Numbers> await_tasks() {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return std::exchange(woken_, false); });
    lock.unlock();
    std::vector<Numbers> tasks;
    Numbers task;
    for (double cost = 0; run.take(task, cost);) tasks.push_back(task);
    return tasks;
  }

  void answer(const Numbers& task) {
    Numbers result;
    try {
      evaluator(task, result);
    } catch (const std::exception& error) {
      return run.failed(task, error.what());
    }
    numbers_computed += result.size();
    run.finished(task, result);
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  bool woken_ = false;

 public:
  std::string notes;
  std::size_t numbers_computed = 0;
  engine::Evaluator evaluator;
  StudyRun run;
};

}  // namespace netfit::runner
