// The search of a model that is not random.
#pragma once

#include "methods/optimize/start.hpp"

namespace netfit::methods {

/// Takes the scan's starts to their optima, and then adds rounds of independent ones until they
/// stop finding anything better. A scan's best points can all lie in one basin, and in a wide range
/// the optimum can fill a corner that no even design meets, so these starts ignore the scan, and
/// half of their coordinates are drawn over decades.
void search_exactly(const Predictor& predictor, std::vector<Start>& starts);

/// One start.
evaluate::Routine descent_routine(const Objective& objective);

/// The further starts of one round, for each combination of listed values.
std::size_t starts_in_round(const Objective& objective);

/// Whether a loss is the least one, but for rounding.
inline bool reaches(double loss, double least) { return loss <= least * (1 + 1e-7) + 1e-18; }

}  // namespace netfit::methods
