#include "problem/problem.hpp"

#include <cmath>

namespace netfit::problem {

double Range::value_at(double unit) const {
  if (unit <= 0) return from;
  if (unit >= 1) return to;
  const double value =
      log ? std::exp(std::lerp(std::log(from), std::log(to), unit)) : std::lerp(from, to, unit);
  return std::clamp(value, from, to);
}

double Range::unit_of(double value) const {
  if (!log) return (value - from) / (to - from);
  return (std::log(value) - std::log(from)) / (std::log(to) - std::log(from));
}

bool Axis::allows(double value) const {
  if (range) return value >= range->from && value <= range->to;
  return std::ranges::find(values, value) != values.end();
}

}  // namespace netfit::problem
