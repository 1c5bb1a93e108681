// Also used by bench/.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "core/random.hpp"
#include "engine/task_source.hpp"

namespace netfit::testing {

/// The tasks {seconds, index}, which are meant to take that long.
class TimedSource : public engine::TaskSource {
 public:
  struct Task {
    double seconds, guess;
  };
  TimedSource(std::size_t tasks, std::function<Task(std::size_t)> make)
      : available(tasks), returns_(tasks), make_(std::move(make)) {}

  std::string name() const override { return "timed"; }
  std::string job() const override { return ""; }
  void start(std::function<void()> /*wake*/) override {}
  bool take(std::vector<double>& task, double& cost) override {
    if (taken_ == available) return false;
    const Task made = make_(taken_);
    task = {made.seconds, static_cast<double>(taken_++)};
    cost = made.guess;
    work += made.seconds;
    most_out = std::max(most_out, taken_ - finished_);
    return true;
  }
  void finished(Row task, Row /*result*/) override {
    ++returns_[static_cast<std::size_t>(task[1])];
    ++finished_;
    if (on_finished) on_finished(task[0]);
  }
  void failed(Row /*task*/, const std::string& /*message*/) override { ++finished_; }
  bool done() const override { return finished_ == returns_.size(); }
  engine::Progress progress() const override {
    return {finished_, open_ended ? 0 : returns_.size(), ""};
  }
  bool each_finished_once() const {
    return std::ranges::all_of(returns_, [](int count) { return count == 1; });
  }

  std::function<void(double seconds)> on_finished;
  std::size_t available;
  bool open_ended = false;
  double work = 0;
  std::size_t most_out = 0;

 private:
  std::vector<unsigned char> returns_;
  std::function<Task(std::size_t)> make_;
  std::size_t taken_ = 0, finished_ = 0;
};

/// From `shortest` to a thousand times that, evenly on a log scale; the mean is 145 times it.
inline auto thousandfold(double shortest, bool guessed, std::uint64_t seed = 1) {
  return [=, random = Random(seed)](std::size_t) mutable {
    const double seconds = shortest * std::pow(1000, random.uniform());
    return TimedSource::Task{seconds, guessed ? seconds : 1};
  };
}

inline auto all_taking(double seconds) {
  return [=](std::size_t) { return TimedSource::Task{seconds, 1}; };
}

}  // namespace netfit::testing
