#pragma once

#include "cli/command.hpp"

namespace netfit::cli {

// Studies.

// Data.
void add_measure(Command& root);

// Models.

// Clusters.

// Pictures.

}  // namespace netfit::cli
