#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/task_source.hpp"

namespace netfit::testing {

/// The tasks {0}, {1}, ... It keeps all that comes back.
class CountingSource : public engine::TaskSource {
 public:
  explicit CountingSource(std::size_t tasks, std::string job = "")
      : tasks_(tasks), job_(std::move(job)) {}

  std::string name() const override { return "counting"; }
  std::string job() const override { return job_; }
  void start(std::function<void()> /*wake*/) override {}
  bool take(std::vector<double>& task, double& cost) override {
    if (taken == tasks_) return false;
    cost = 1;
    task = {static_cast<double>(taken++)};
    return true;
  }
  void finished(Row task, Row result) override {
    ++returns;
    results[static_cast<std::size_t>(task[0])].assign(result.begin(), result.end());
    on_return();
  }
  void failed(Row task, const std::string& message) override {
    ++returns;
    failures[static_cast<std::size_t>(task[0])] = message;
    on_return();
  }
  bool done() const override { return returns == tasks_; }
  engine::Progress progress() const override { return {returns, tasks_, ""}; }

  bool each_came_back_once() const {
    return returns == tasks_ && results.size() + failures.size() == tasks_;
  }

  std::function<void()> on_return = [] {};
  std::size_t taken = 0, returns = 0;
  std::map<std::size_t, std::vector<double>> results;
  std::map<std::size_t, std::string> failures;

 private:
  std::size_t tasks_;
  std::string job_;
};

}  // namespace netfit::testing
