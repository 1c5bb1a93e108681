#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/rows.hpp"

namespace netfit::engine {

/// Tasks with their guessed costs, and numbers by which copies of one task are known.
struct CostedTasks {
  Rows rows;
  std::vector<double> costs;
  std::vector<std::uint64_t> ids;
};

/// A queue of tasks that were taken from a source and wait for a worker.
class Backlog {
 public:
  std::size_t size() const { return tasks_.costs.size() - front_; }
  double cost() const { return cost_; }

  void push(Row task, double cost, std::uint64_t id) {
    tasks_.rows.push_back(task);
    tasks_.costs.push_back(cost);
    tasks_.ids.push_back(id);
    cost_ += cost;
    ++unsorted_;
  }
  /// Removes as many from the front as fit both limits, and at least one.
  CostedTasks pop(std::size_t most_tasks, double most_cost);
  /// Moves the costliest to the front, unless little has come since the last time.
  void favour_costly();

 private:
  void discard_popped();

  CostedTasks tasks_;
  std::size_t front_ = 0;
  std::size_t unsorted_ = 0;
  double cost_ = 0;
};

}  // namespace netfit::engine
