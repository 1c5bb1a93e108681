#pragma once

#include "runner/point/point.hpp"

namespace netfit::runner {

struct GrowOptions {
  PointOptions point;
  Option size, words, replicate, from;
};

/// All that fixes one network or text.
struct GrowRequest {
  Point point;
  Random stream;
  std::int64_t size = 0;  ///< in nodes, or in words if those were asked for
};

/// Throws InputError.
GrowRequest grow_request(const GrowOptions& given);

}  // namespace netfit::runner
