#pragma once

#include "methods/optimize/candidate.hpp"

namespace netfit::methods {

/// What the search for one target has found so far.
struct Search {
  std::vector<Step> scan_log;
  std::vector<Start> starts;
  /// The best optimum of each combination of listed values that is worth a closer look; best first.
  std::vector<Candidate> candidates;
};

/// Scans, polishes and refines. If it is stopped, `search` holds how far it got. Each combination
/// is searched as it would be alone, so adding one cannot spoil another.
void run_search(const Predictor& predictor, Search& search);

/// The optima of targets that share parameters, best first, from the searches for each alone.
std::vector<Candidate> search_jointly(evaluate::Evaluator& evaluator,
                                      const std::vector<const Search*>& searches);

/// Converged ones first among equals.
void rank(std::vector<Candidate>& candidates);

}  // namespace netfit::methods
