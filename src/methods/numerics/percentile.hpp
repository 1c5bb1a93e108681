#pragma once

#include <algorithm>
#include <cmath>

#include "core/numbers.hpp"
#include "core/table.hpp"

namespace netfit::methods {

/// The value below which one more draw would fall with this chance. NaN without any.
inline double percentile(const Numbers& sorted, double share) {
  if (sorted.empty()) return not_a_number;
  const auto count = static_cast<double>(sorted.size());
  const double place = std::clamp(share * (count + 1) - 1, 0.0, count - 1);
  const double below = sorted[std::llround(std::floor(place))],
               above = sorted[std::llround(std::ceil(place))];
  return below == above ? below : std::lerp(below, above, place - std::floor(place));
}

}  // namespace netfit::methods
