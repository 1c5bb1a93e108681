#pragma once

#include "methods/optimize/start.hpp"

namespace netfit::methods {

/// Takes each start downhill with NLopt. For an analytic model it goes on to the optimum and sets
/// the status; a simulated one gets only as near as its noise allows, on common random numbers.
void polish(const Predictor& predictor, std::vector<Start>& starts);

/// One start of a model that is not random.
evaluate::Routine polishing_routine(const Objective& objective);

}  // namespace netfit::methods
