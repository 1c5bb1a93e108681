#pragma once

#include "methods/optimize/candidate.hpp"

namespace netfit::methods {

/// Closes in on the optimum of a random model, where the losses of single points differ by less
/// than their noise. Each round simulates a region, regresses an emulator on it, and moves the
/// region to the emulator's least squares. The region is stretched along the valley. Sets the
/// candidate's position, loss and status.
void refine(evaluate::Evaluator& evaluator, Candidate& candidate);

/// The groups of samples in one round.
std::size_t groups_in_round(Index dimensions);

}  // namespace netfit::methods
