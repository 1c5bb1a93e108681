#pragma once

#include <string>

#include "fit/problem.hpp"
#include "fit/task.hpp"
#include "fit/workforce.hpp"

namespace netfit::fit {

/// How a point is evaluated. Analytic models ignore the stream and the replicates.
struct Sampling {
  Stream stream;
  /// For each size, never rising. Sizes with none are left out of the loss.
  std::vector<std::int64_t> replicates;
  bool detailed = false;
};

struct Query {
  Vector values;
  Sampling sampling;
};

struct Evaluation {
  Vector values;
  /// Infinite for a point that failed, so that it never passes for a good one.
  double loss = infinity;
  std::string problem;  ///< why it failed
  Vector residuals;     ///< of the fitted data
  /// The expected sum of squares that simulation noise adds to the residuals.
  double noise = 0;
  /// For every datum, NaN where unknown: the model's value and its standard error.
  Vector predicted, error;
  std::vector<Tally> cells;

  bool failed() const { return !std::isfinite(loss); }
};

/// Splits points into tasks, and puts their results together in a fixed order.
class Predictor {
 public:
  Predictor(const Problem& of, Workforce& workers) : problem(of), workforce(workers) {}

  std::vector<Evaluation> evaluate(const std::vector<Query>& queries) const;
  Evaluation evaluate(const Query& query) const { return evaluate(std::vector{query}).front(); }

  /// The same predictions against other observations.
  static void rescore(Evaluation& evaluation, const loss::Comparison& comparison);

  const Problem& problem;
  Workforce& workforce;
};

/// A guess at the microseconds that each size adds to a replicate. It shapes the tasks, so it is a
/// formula and never a measurement.
Vector nominal_costs(const Problem& problem, const Vector& values);

}  // namespace netfit::fit
