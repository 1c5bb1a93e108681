#pragma once

#include <cstddef>

#include "engine/batch.hpp"
#include "engine/scheduling/tuning.hpp"

namespace netfit::engine {

/// What one source's tasks really take, learnt from recent reports.
class CostModel {
 public:
  explicit CostModel(const Tuning& tuning) : tuning_(&tuning) {}

  /// `cost` is the sum of the source's guesses for the tasks that the report finishes.
  void learn(const Report& report, double cost);

  /// Until something is measured, each task is taken to fill a batch.
  double seconds(double cost, std::size_t tasks) const;
  double cost_within(double seconds) const;
  /// By the mean of recent tasks, whatever was guessed.
  std::size_t tasks_within(double seconds) const;
  /// The most tasks in a batch. It starts at one and grows with what has been measured.
  std::size_t batch_tasks() const { return batch_tasks_; }

 private:
  const Tuning* tuning_;
  std::size_t measured_ = 0;
  std::size_t batch_tasks_ = 1;
  double recent_seconds_ = 0;
  double recent_cost_ = 0;
  double recent_tasks_ = 0;
};

}  // namespace netfit::engine
