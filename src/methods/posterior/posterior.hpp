// The last stage of a fit: docs/posterior.md.
#pragma once

#include "methods/fit/outcome.hpp"
#include "methods/method.hpp"
#include "methods/posterior/sampler.hpp"

namespace netfit::methods {

struct Posterior {
  /// A parameter of one target or, without one, of all.
  struct Quantity {
    std::size_t parameter = 0;
    std::optional<std::size_t> target;
  };
  std::vector<Quantity> quantities;
  Draws draws;  ///< a column for each quantity
  Table predictive;
  /// The largest share of a target's draws that lie where its emulator is not trusted.
  double extrapolated = 0;
  std::string obstacle;  ///< why there are no draws
  bool finished = false;

  /// Every parameter's value for one target.
  Numbers values(const study::Study& study, std::size_t target, std::size_t draw) const;
  /// So many draws, or all, evenly spread over the chains.
  std::vector<std::size_t> spread(std::size_t count) const;
};

/// After a fit that converged; it gives each target its draws for `predict`. If it is stopped, the
/// posterior holds the draws so far.
void sample_posterior(evaluate::Evaluator& evaluator, Outcomes& outcomes, Posterior& posterior);
/// A stretch of one chain of a solved model.
evaluate::Routine stretch_routine(const Outcomes& outcomes);
void add_posterior_cost(const study::Study& study, Estimate& estimate);

/// Adds the tables, notes and warnings, and the status if the chains have not mixed.
void add_posterior(const Posterior& posterior, const Outcomes& outcomes, Results& results);

}  // namespace netfit::methods
