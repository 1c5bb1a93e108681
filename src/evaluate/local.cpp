#include "evaluate/local.hpp"

#include "core/parallel.hpp"

namespace netfit::evaluate {
namespace {

/// A worker's routines evaluate on the worker itself.
struct TaskFunction : Executor {
  TaskFunction(const Setup& setup, Routines known, int threads)
      : routines(std::move(known)), evaluator(setup, *this) {
    evaluator.worker() = {setup.model, setup.seed, threads};
  }

  void run(Row task, Numbers& result) {
    if (task.back() == Measurement::routine_id) {
      measurement.decode(*evaluator.setup.model, task);
      return evaluator.worker().measure(measurement, result);
    }
    const auto routine = std::ranges::find(routines, task.back(), &Routine::id);
    if (routine == routines.end()) throw std::logic_error("a task names no routine of its study");
    try {
      routine->run(evaluator, task.first(task.size() - 1), result);
    } catch (const models::Undefined& why) {
      result = undefined_result(why.what());
    }
  }

  std::vector<Answer> compute(const std::vector<Order>& orders) override {
    std::vector<Answer> answers(orders.size());
    for (std::size_t i = 0; i < orders.size(); ++i) run(orders[i].task, answers[i].result);
    return answers;
  }

  Routines routines;
  Evaluator evaluator;
  Measurement measurement;
};

}  // namespace

engine::Evaluator task_function(const Setup& setup, Routines routines, int threads) {
  return [function = std::make_shared<TaskFunction>(setup, std::move(routines), threads)](
             Row task, Numbers& result) { function->run(task, result); };
}

std::vector<Answer> LocalExecutor::compute(const std::vector<Order>& orders) {
  const int spare = std::max(1, threads_ / static_cast<int>(std::min<std::size_t>(
                                               orders.size() + orders.empty(), threads_)));
  std::vector<Answer> answers(orders.size());
  parallel_for(orders.size(), threads_, [&](std::size_t i) {
    std::list<engine::Evaluator> mine;
    std::unique_lock lock(mutex_);
    if (idle_.empty()) idle_.push_back(task_function(setup_, routines_, spare));
    mine.splice(mine.end(), idle_, idle_.begin());
    lock.unlock();
    mine.front()(orders[i].task, answers[i].result);
    lock.lock();
    idle_.splice(idle_.end(), mine);
  });
  return answers;
}

std::vector<Answer> StoredResults::compute(const std::vector<Order>& orders) {
  const std::lock_guard lock(mutex_);
  std::vector<Answer> answers(orders.size());
  for (std::size_t i = 0; i < orders.size(); ++i) {
    if (!store_.find(orders[i].key, answers[i].result)) throw Stopped{};
  }
  return answers;
}

}  // namespace netfit::evaluate
