#pragma once

#include <filesystem>
#include <vector>

namespace netfit::report {

/// Writes report.html and figures/ into `out`, from finished runs; several are compared.
/// Throws InputError for a folder without results, and Failure if it cannot draw.
void write_report(const std::vector<std::filesystem::path>& runs, const std::filesystem::path& out);

}  // namespace netfit::report
