#pragma once

#include <string>
#include <vector>

#include "fit/matrix.hpp"

namespace netfit::fit {

struct Order {
  Vector task;
  double cost = 1;
};

/// Thrown through a search whose tasks will not be computed, as when the run stops.
struct Unanswered {};

/// Whatever computes a search's tasks. Any thread may call it.
class Workforce {
 public:
  virtual ~Workforce() = default;
  /// Waits for every result; that of a failed task is empty. Throws Unanswered.
  virtual std::vector<Vector> compute(const std::vector<Order>& orders) = 0;
  /// Names the stage that the search has reached.
  virtual void announce(const std::string& /*activity*/) {}
};

}  // namespace netfit::fit
