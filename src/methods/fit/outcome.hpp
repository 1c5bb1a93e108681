#pragma once

#include <deque>

#include "methods/intervals/uncertainty.hpp"
#include "methods/optimize/search.hpp"

namespace netfit::methods {

/// What a fit found for one target.
struct Outcome {
  /// Of the target alone. The solution is there if the search converged.
  Search search;
  std::optional<Solution> alone;

  /// The best point in detail; for a random model, on seeds that played no part in choosing it.
  /// Where parameters are shared, this and the rest are those of the joint fit.
  Evaluation verdict;
  Status status = Status::unfinished;
  std::string obstacle;  ///< why the points beyond a stalled search fail
  std::optional<Uncertainty> uncertainty;
};

/// Everything that a fit found. A pure function of the study, given the results of its tasks.
struct Outcomes {
  /// Throws InputError.
  explicit Outcomes(const study::Study& of);

  const study::Study& study;
  std::deque<Objective> objectives;  ///< one for each target
  std::vector<Outcome> targets;
  /// Where parameters are shared, of all targets together.
  std::optional<Solution> joint;
  /// The first message of a task that failed, with its point.
  std::string failure;

  bool shares() const;
  /// The solution that a target is part of, and which part; null if there is none.
  std::pair<const Solution*, std::size_t> solution_of(std::size_t target) const;
};

/// Runs the whole fit. If it is stopped, the outcomes hold the best points so far.
void find_outcomes(evaluate::Evaluator& evaluator, Outcomes& outcomes);

/// Whether a datum is of a fitted quantity, but outside the fitted range.
bool is_held_out(const problem::Target& target, std::size_t datum);
/// Adds the model's values at the target's places that the fit left out.
void predict_beyond(const Predictor& predictor, Evaluation& verdict);

}  // namespace netfit::methods
