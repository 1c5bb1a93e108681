#pragma once

#include "cli/command.hpp"

namespace netfit::cli {

// Studies.
void add_run(Command& root);
void add_resume(Command& root);
void add_plan(Command& root);
void add_status(Command& root);
void add_export(Command& root);

// Data.
void add_measure(Command& root);

// Models.
void add_eval(Command& root);
void add_grow(Command& root);
void add_models(Command& root);

// Clusters.
void add_slurm(Command& root);

// Pictures.
void add_report(Command& root);

}  // namespace netfit::cli
