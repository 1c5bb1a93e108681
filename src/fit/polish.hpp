#pragma once

#include "fit/start.hpp"

namespace netfit::fit {

/// Takes a start downhill with NLopt. For an analytic model it goes on to the optimum and sets the
/// status; a simulated one gets only as near as its noise allows, on common random numbers.
void polish(const Predictor& predictor, Start& start);

}  // namespace netfit::fit
