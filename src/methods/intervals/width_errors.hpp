#pragma once

#include "methods/intervals/solution.hpp"

namespace netfit::methods {

/// How much a width changes with a candidate's residuals at one position.
struct Dependence {
  std::size_t candidate = 0;
  Vector position, gradient;
};

/// The error that one candidate's end of an interval leaves in the width, and where it comes from.
struct EndError {
  double error = 0;
  std::vector<Dependence> dependences;
};

/// The relative errors that the emulators' noise leaves in the widths of the intervals: on each
/// parameter's scale, or in its plain value if that is more.
struct WidthErrors {
  double largest = infinity;
  std::vector<EndError> ends;
};

WidthErrors width_errors(evaluate::Evaluator& evaluator, const Solution& solution);

}  // namespace netfit::methods
