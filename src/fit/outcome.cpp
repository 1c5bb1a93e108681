#include "fit/outcome.hpp"

namespace netfit::fit {

Outcome find_outcome(const Problem& problem, Workforce& workforce) {
  const Predictor predictor(problem, workforce);
  Outcome outcome;
  Search& search = outcome.search;
  try {
    run_search(predictor, search);
    // Intervals about a point that is no optimum would mean nothing.
    if (search.status != Status::converged) return outcome;
    workforce.announce("estimating intervals");
    outcome.uncertainty = assess(predictor, search);
    outcome.resampling = resample(predictor, search, *outcome.uncertainty);
  } catch (const Unanswered&) {
    search.status = Status::unfinished;
    if (!search.verdict.failed()) return outcome;
    for (const Start& start : search.starts) {
      if (start.best.loss < search.verdict.loss) search.verdict = start.best;
    }
  }
  return outcome;
}

}  // namespace netfit::fit
