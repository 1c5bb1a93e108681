// Sweeps of models that are grown to given sizes. replicate.hpp describes their tasks.
#pragma once

#include "sweep/replicate.hpp"
#include "sweep/sweep.hpp"

namespace netfit::sweep {

std::unique_ptr<StudyRun> make_grown_run(const study::Study& study, store::Store& store);
engine::Evaluator make_grower(const study::Study& study);

/// Roughly the nanoseconds that a task takes.
double guessed_cost(const models::Model& model, Row task);

}  // namespace netfit::sweep
