#pragma once

#include "core/error.hpp"

namespace netfit::cli {

/// Parses the command line and runs the command that it names.
ExitStatus run_command(int argc, char** argv);

}  // namespace netfit::cli
