#pragma once

#include "cli/command.hpp"

namespace netfit::cli {

// Studies.

// Data.

// Models.

// Clusters.

// Pictures.

}  // namespace netfit::cli
