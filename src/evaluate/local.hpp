// Computing in this process, with no engine and no store.
#pragma once

#include <list>

#include "engine/task_source.hpp"
#include "evaluate/evaluator.hpp"
#include "store/store.hpp"

namespace netfit::evaluate {

/// The workers' side of a study: computes any of its tasks, on one thread.
engine::Evaluator task_function(const Setup& setup, Routines routines = {}, int threads = 1);

/// What a task throws is passed on.
class LocalExecutor : public Executor {
 public:
  explicit LocalExecutor(Setup setup, Routines routines = {}, int threads = 1)
      : setup_(std::move(setup)), routines_(std::move(routines)), threads_(threads) {}
  std::vector<Answer> compute(const std::vector<Order>& orders) override;

 private:
  const Setup setup_;
  const Routines routines_;
  const int threads_;
  std::mutex mutex_;
  std::list<engine::Evaluator> idle_;
};

/// Answers from the store alone, to show how far a stopped run got.
class StoredResults : public Executor {
 public:
  explicit StoredResults(const store::Store& store) : store_(store) {}
  std::vector<Answer> compute(const std::vector<Order>& orders) override;

 private:
  const store::Store& store_;
  std::mutex mutex_;
};

}  // namespace netfit::evaluate
