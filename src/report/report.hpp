#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace netfit::report {

/// Writes report.html and figures/ into `out`, from finished runs; several are compared.
/// Throws InputError for a folder without results, and Failure if it cannot draw.
void write_report(const std::vector<std::filesystem::path>& runs, const std::filesystem::path& out);

/// The same for a page that a YAML file describes (docs/reports.md).
void write_described_report(const std::filesystem::path& description,
                            const std::filesystem::path& out);

/// Brings the report of a finished run up to date, but keeps figures that the user has changed.
/// Never throws: returns the lines to show, which say where the report is or how to get it.
std::string report_after_run(const std::filesystem::path& folder);

}  // namespace netfit::report
