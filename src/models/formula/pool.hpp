#pragma once

#include <list>
#include <mutex>

#include "models/model.hpp"

namespace netfit::models {

/// Lends compiled formulas, which take long to make and serve one thread at a time, to the
/// functions of a model that any thread may call.
template <class State>
class Pool {
 public:
  /// Calls `use(state)`. A state is made from the model, and told the point by set_parameters().
  auto lend(const Description& model, Values values, const auto& use) {
    Loan loan{*this};
    if (loan.states.empty()) loan.states.emplace_back(model);
    loan.states.front().set_parameters(values);
    return use(loan.states.front());
  }

 private:
  struct Loan {
    explicit Loan(Pool& from) : pool(from) {
      const std::lock_guard lock(pool.mutex_);
      if (!pool.idle_.empty()) states.splice(states.end(), pool.idle_, pool.idle_.begin());
    }
    ~Loan() {
      const std::lock_guard lock(pool.mutex_);
      pool.idle_.splice(pool.idle_.begin(), states);
    }
    Pool& pool;
    std::list<State> states;
  };

  std::mutex mutex_;
  std::list<State> idle_;
};

}  // namespace netfit::models
