// Sweeps of analytic citation models. A task is a point's values. Its result is the seven moments
// and, with a target, the loss and the rms.
#pragma once

#include "sweep/sweep.hpp"

namespace netfit::sweep {

std::unique_ptr<StudyRun> make_solved_run(const study::Study& study, store::Store& store);
engine::Evaluator make_solver(const study::Study& study);

}  // namespace netfit::sweep
