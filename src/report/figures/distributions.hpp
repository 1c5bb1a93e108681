#pragma once

#include "report/figures/figure.hpp"

namespace netfit::report {

/// An amount at each of some whole numbers, in any order.
using Distribution = std::vector<std::pair<double, double>>;

struct LogBin {
  double from, to;  ///< both included
  double sum = 0;
  double density() const { return sum / (to - from + 1); }
};
/// Sums amounts at whole numbers over five bins a decade; 0 is a bin of its own.
std::vector<LogBin> log_binned(const Distribution& amounts);

/// A curve for each label, from the fraction of nodes that has each degree.
Figure degree_figure(const Texts& labels, const std::vector<Distribution>& fractions);

}  // namespace netfit::report
