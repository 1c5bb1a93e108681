#pragma once

#include <cmath>

#include "core/numbers.hpp"

namespace netfit {

/// Mean and spread by Welford's method. The last bits depend on the order of the additions, so
/// add replicates in their own order, never in order of arrival.
struct Tally {
  double count = 0;
  double centre = 0;
  double squares = 0;

  void add(double value) {
    const double offset = value - centre;
    centre += offset / ++count;
    squares += offset * (value - centre);
  }
  void merge(const Tally& other) {
    if (other.count == 0) return;
    const double offset = other.centre - centre;
    const double share = other.count / (count + other.count);
    squares += other.squares + offset * offset * count * share;
    centre += offset * share;
    count += other.count;
  }
  double mean() const { return count > 0 ? centre : not_a_number; }
  double sd() const { return count > 1 ? std::sqrt(squares / (count - 1)) : not_a_number; }
  double sem() const { return sd() / std::sqrt(count); }
};

}  // namespace netfit
