// One point of a model, computed in this process.
#pragma once

#include "evaluate/evaluator.hpp"

namespace netfit::methods {

/// What `eval` was asked for.
struct EvalRequest {
  evaluate::Setup setup;
  Numbers values;
  /// Single numbers; or with `k_max`, histograms; or one optional histogram, which is listed whole.
  models::Outputs outputs;
  Numbers at;
  std::optional<std::int64_t> k_max;
  std::int64_t replicates = 1;
  bool each = false;  ///< the single replicates instead of their mean
  int threads = 1;
  /// Called between batches of replicates, on the calling thread. It stops the work by throwing.
  std::function<void()> check_stop = [] {};
};

/// Returns why some place has no result. Throws InputError if the budget allows none, and
/// models::Undefined.
std::optional<std::string> evaluate_point(EvalRequest request, const TableSink& sink);

}  // namespace netfit::methods
