#pragma once

#include "methods/eval/eval.hpp"
#include "runner/point/point.hpp"

namespace netfit::runner {

struct EvalOptions {
  PointOptions point;
  Option k_max, sizes, replicates, observe, threads;
  bool moments = false, roots = false, ratio = false, two_power_law = false, each = false;
};

/// `point` is that of `given`. Throws InputError.
methods::EvalRequest eval_request(const Point& point, const EvalOptions& given);

}  // namespace netfit::runner
