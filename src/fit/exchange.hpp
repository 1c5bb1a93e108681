#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>

#include "fit/workforce.hpp"
#include "store/store.hpp"

namespace netfit::fit {

/// Where the parked threads of a search meet the engine. The store serves as a cache, so a search
/// that is run again passes through what it did before without computing it.
class Exchange : public Workforce {
 public:
  Exchange(store::Store& store, std::function<void()> wake)
      : store_(store), wake_(std::move(wake)) {}

  std::vector<Vector> compute(const std::vector<Order>& orders) override;
  void announce(const std::string& activity) override;

  // For the main thread.
  bool take(Vector& task, double& cost);
  void finished(Row task, Row result);
  void failed(Row task);
  std::string activity() const;
  /// Makes every waiting and later compute() throw Unanswered.
  void abandon();

 private:
  struct Request {
    const std::vector<Order>& orders;
    std::vector<Vector> results;
    std::size_t missing;
    std::condition_variable ready;
  };
  struct Slot {
    Request* request;
    std::size_t index;
  };

  static void deliver(Slot slot, Row result);
  void deliver_to_all(Row task, Row result);

  store::Store& store_;
  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::deque<Slot> queue_;
  /// Two threads may want the same task, which is computed once.
  std::map<Vector, std::vector<Slot>> out_;
  std::string activity_;
  bool abandoned_ = false;
};

/// Answers from the store alone, to show how far a stopped search got.
class StoredResults : public Workforce {
 public:
  explicit StoredResults(const store::Store& store) : store_(store) {}
  std::vector<Vector> compute(const std::vector<Order>& orders) override;

 private:
  const store::Store& store_;
  std::mutex mutex_;
};

}  // namespace netfit::fit
