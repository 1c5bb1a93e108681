#pragma once

#include "methods/intervals/solution.hpp"

namespace netfit::methods {

/// The relative errors that the emulators' noise leaves in the widths of the intervals: on each
/// parameter's scale, or in its plain value if that is more.
struct WidthErrors {
  double largest = infinity;
  Matrix by_end;  ///< a row for each coordinate, and a column for each side
};

WidthErrors width_errors(evaluate::Evaluator& evaluator, const Solution& solution);

}  // namespace netfit::methods
