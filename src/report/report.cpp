#include "report/report.hpp"

#include <fmt/core.h>

#include "core/shell.hpp"
#include "report/output/output.hpp"
#include "report/pages/pages.hpp"

namespace netfit::report {
namespace {

Page page_of(const results::Run& run) {
  Page page = run.fit ? fit_page(run) : sweep_page(run);
  page.warnings = run.warnings;
  if (run.warnings.empty()) page.results = run.checksum();
  page.sections.push_back({.heading = "The study",
                           .notes = {"As it was run, with all defaults, by " + run.build + "."},
                           .listing = run.study});
  return page;
}

}  // namespace

void write_report(const std::vector<std::filesystem::path>& runs,
                  const std::filesystem::path& out) {
  const Runs opened(runs.begin(), runs.end());
  publish(runs.size() > 1 ? comparison_page(opened) : page_of(opened[0]), out, Restyled::replace);
}

void write_described_report(const std::filesystem::path& description,
                            const std::filesystem::path& out) {
  publish(described_page(description), out, Restyled::replace);
}

std::string report_after_run(const std::filesystem::path& folder) {
  const std::string command = "netfit report " + shell_word(folder.string());
  try {
    std::string lines = fmt::format("Report: {}\n", (folder / "report.html").string());
    const results::Run run(folder);
    if (is_current(folder, run.checksum())) return lines;
    for (const auto& name : publish(page_of(run), folder, Restyled::keep)) {
      lines +=
          fmt::format("Kept figures/{}.*, which you changed. To replace them: {}\n", name, command);
    }
    return lines;
  } catch (const std::exception& error) {
    return fmt::format(
        "The results are safe, but the report is incomplete: {}.\nTo get it later: {}\n",
        error.what(), command);
  }
}

}  // namespace netfit::report
