#pragma once

#include "cli/command.hpp"

namespace netfit::cli {

// Studies.

// Data.
void add_measure(Command& root);

// Models.

// Clusters.

// Pictures.
void add_report(Command& root);

}  // namespace netfit::cli
