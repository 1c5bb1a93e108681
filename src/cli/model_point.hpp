#pragma once

#include "cli/commands.hpp"
#include "runner/point/point.hpp"

namespace netfit::cli {

/// `MODEL NAME=VALUE...`, `--seed` and `--max-edges`, which `eval` and `grow` share.
void add_point_options(CLI::App& command, runner::PointOptions& given);

}  // namespace netfit::cli
