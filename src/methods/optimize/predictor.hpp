#pragma once

#include "evaluate/evaluator.hpp"
#include "methods/optimize/objective.hpp"

namespace netfit::methods {

using evaluate::Purpose;
using evaluate::Stream;

/// How a point is evaluated. A model that is not random ignores the stream and the replicates.
struct Sampling {
  Stream stream;
  /// For each place, never rising. At places with none the residuals are 0.
  Counts replicates;
  bool detailed = false;
  bool controlled = false;  ///< with the control variates of a Sample
};

struct Trial {
  Numbers values;
  Sampling sampling;
};

struct Evaluation {
  Numbers values;
  /// Infinite for a point that failed, so that it never passes for a good one.
  double loss = infinity;
  std::string problem;  ///< why it failed
  Vector residuals;     ///< of the fitted data
  Vector onward;        ///< as in a Sample, if the sampling is `controlled`
  Matrix controls;      ///< the same
  Vector variances;     ///< as in a Sample
  /// The expected sum of squares that simulation noise adds to the residuals.
  double noise = 0;
  /// For every datum, NaN where unknown: the model's value and its standard error.
  Numbers predicted, error;
  std::vector<Tally> cells;
  bool detailed = false;

  bool failed() const { return !std::isfinite(loss); }
};

/// Asks the evaluator for points, and compares them with the target.
struct Predictor {
  std::vector<Evaluation> evaluate(const std::vector<Trial>& trials) const;
  Evaluation evaluate(const Trial& trial) const { return evaluate(std::vector{trial}).front(); }

  const Objective& objective;
  evaluate::Evaluator& evaluator;
};

/// Sets the residuals of the data that `own` fits from the `other` observations.
void rescore(Evaluation& evaluation, const problem::Target& own, const problem::Target& other);

}  // namespace netfit::methods
