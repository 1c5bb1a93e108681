#pragma once

#include "methods/optimize/start.hpp"

namespace netfit::methods {

/// Takes a start downhill with NLopt. A random model gets only as near as its noise allows, on
/// common random numbers and at its cheaper sizes.
void polish(const Predictor& predictor, Start& start);

}  // namespace netfit::methods
