#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace netfit::report {

/// Runs a program from PATH to its end, with no shell and no input. Throws Failure, which quotes
/// the program's last words, or names the `package` to install if it is missing.
void run_program(std::vector<std::string> command, std::string_view package);

}  // namespace netfit::report
