// Also used by bench/.
#pragma once

#include <atomic>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "engine/task_source.hpp"

namespace netfit::testing {

/// Results of several lengths, the empty one among them.
inline std::vector<double> answer_to(double task) {
  return std::vector<double>(static_cast<std::size_t>(task) % 4, task * task);
}

inline engine::Evaluator answering(const std::string& /*job*/) {
  return [](Row task, std::vector<double>& result) { result = answer_to(task[0]); };
}

/// Searches that each wait for one answer at a time, as fits do.
class ParkedThreads : public engine::TaskSource {
 public:
  ParkedThreads(int threads, int steps) : running_(threads), steps_(steps), answers_(threads) {}
  std::string name() const override { return "parked"; }
  std::string job() const override { return ""; }
  void start(std::function<void()> wake) override {
    for (std::size_t i = 0; i < answers_.size(); ++i)
      threads_.emplace_back([=, this] { search(i, wake); });
  }
  bool take(std::vector<double>& task, double& cost) override {
    const std::lock_guard lock(mutex_);
    if (asked_.empty()) return false;
    task = asked_.front();
    asked_.pop_front();
    cost = 1;
    return true;
  }
  void finished(Row task, Row result) override {
    auto answer = std::move(answers_[static_cast<std::size_t>(task[1])]);
    answer.set_value({result.begin(), result.end()});
  }
  void failed(Row task, const std::string& /*message*/) override { finished(task, {}); }
  bool done() const override { return running_ == 0; }
  engine::Progress progress() const override { return {}; }

  std::atomic<int> right_answers = 0;

 private:
  void search(std::size_t index, const std::function<void()>& wake) {
    for (int step = 0; step < steps_; ++step) {
      auto answer = (answers_[index] = {}).get_future();
      {
        const std::lock_guard lock(mutex_);
        asked_.push_back({static_cast<double>(step), static_cast<double>(index)});
      }
      wake();
      right_answers += answer.get() == answer_to(step) ? 1 : 0;
    }
    --running_;
    wake();
  }

  std::atomic<int> running_;
  int steps_;
  std::mutex mutex_;
  std::deque<std::vector<double>> asked_;
  std::vector<std::promise<std::vector<double>>> answers_;
  std::vector<std::jthread> threads_;
};

}  // namespace netfit::testing
