#pragma once

#include "loss/comparison.hpp"

namespace netfit::loss {

/// Each throws InputError if the settings do not suit the target.
Layout lay_out(const data::Histogram& histogram, const Objective& objective);
Layout lay_out(const data::Curve& curve, const Objective& objective);
Layout lay_out(const data::Figures& figures, const Objective& objective);

/// 0, then the distinct values of ceil(10^(j / per_decade)) until one exceeds `largest_k`.
std::vector<std::int64_t> logarithmic_bounds(std::int64_t largest_k, int per_decade);

inline bool in_range(const Objective& objective, std::int64_t from, std::int64_t to) {
  return from >= objective.from.value_or(from) && to <= objective.to.value_or(to);
}

}  // namespace netfit::loss
