#pragma once

#include "methods/optimize/start.hpp"

namespace netfit::methods {

/// What a search has found so far.
struct Search {
  std::vector<Step> scan_log;
  std::vector<Start> starts;
  /// For each combination of listed values that has a valid point, its best start; best first.
  std::vector<std::size_t> ranking;
  /// The winner in detail; for a simulated model, on seeds that played no part in choosing it.
  Evaluation verdict;
  Status status = Status::unfinished;

  const Start& winner() const { return starts[ranking.front()]; }
};

/// Scans, polishes, refines and ranks. If it is stopped, `search` holds how far it got.
void run_search(const Predictor& predictor, Search& search);

}  // namespace netfit::methods
