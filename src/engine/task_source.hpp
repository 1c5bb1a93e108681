#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/rows.hpp"

namespace netfit::engine {

/// Computes one task into the empty `result`, as a pure function. Each worker thread has its own.
using Evaluator = std::function<void(Row task, std::vector<double>& result)>;

/// Makes an evaluator from a source's job(), on whichever rank needs it.
using EvaluatorFactory = std::function<Evaluator(const std::string& job)>;

struct Progress {
  std::uint64_t done = 0;   ///< including what earlier runs stored
  std::uint64_t total = 0;  ///< 0 if unknown
  std::string activity;
  /// Where one task does several of these units: what this run did beyond one for each task.
  std::uint64_t bundled = 0;
};

/// The work of one study. The engine calls it on the master's main thread only.
class TaskSource {
 public:
  virtual ~TaskSource() = default;

  virtual std::string name() const = 0;
  /// The bytes from which a worker builds its evaluator. Constant.
  virtual std::string job() const = 0;

  /// Called once, first. Any thread may call `wake` when take() has something new to give or
  /// done() has become true, for as long as the source lives.
  virtual void start(std::function<void()> wake) = 0;

  /// Gives the next task, and its guessed cost (above 0) in any unit; the engine measures what a
  /// unit takes. False if there is none just now. Returns promptly: a source that has much stored
  /// work to pass over calls `wake` and returns false.
  virtual bool take(std::vector<double>& task, double& cost) = 0;

  /// Each task taken comes back once through one of these, in any order, unless the run stops.
  virtual void finished(Row task, Row result) = 0;
  /// The evaluator threw, or memory ran out. Never stored, so the next run tries again.
  virtual void failed(Row task, const std::string& message) = 0;

  /// True once no task is out and none will follow.
  virtual bool done() const = 0;
  /// With `total` known, the engine shrinks batches near the end and shows the time left.
  virtual Progress progress() const = 0;
};

}  // namespace netfit::engine
