// What studies found, set out for the terminal.
#pragma once

#include "runner/runner.hpp"

namespace netfit::cli {

using Lines = std::vector<Texts>;
/// Indented, in columns.
std::string aligned(const Lines& lines);

std::string finding_text(const runner::Finding& finding);

/// The fits that share a target, side by side; empty if none do.
std::string comparison_text(const std::vector<runner::Finding>& findings);

}  // namespace netfit::cli
