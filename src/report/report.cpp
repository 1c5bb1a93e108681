#include "report/report.hpp"

#include <fmt/core.h>

#include <deque>

#include "core/shell.hpp"
#include "report/pages.hpp"

namespace netfit::report {
namespace {

Page page_of(const std::vector<std::filesystem::path>& folders) {
  std::deque<results::Run> opened;
  std::vector<const results::Run*> runs;
  runs.reserve(folders.size());
  for (const auto& folder : folders) runs.push_back(&opened.emplace_back(folder));
  const results::Run& first = opened.front();
  Page page = runs.size() > 1 ? comparison_page(runs)
              : first.fit     ? fit_page(first)
                              : sweep_page(first);
  for (const results::Run* run : runs) {
    page.warnings.insert(page.warnings.end(), run->warnings.begin(), run->warnings.end());
  }
  if (runs.size() == 1) {
    page.sections.push_back({.heading = "The study",
                             .notes = {"As it was run, with all defaults, by " + first.build + "."},
                             .listing = first.study});
  }
  return page;
}

}  // namespace

void write_report(const std::vector<std::filesystem::path>& runs,
                  const std::filesystem::path& out) {
  publish(page_of(runs), out, Restyled::replace);
}

void write_described_report(const std::filesystem::path& description,
                            const std::filesystem::path& out) {
  publish(described_page(description), out, Restyled::replace);
}

std::string report_after_run(const std::filesystem::path& folder) {
  using std::filesystem::last_write_time;
  const auto page = folder / "report.html";
  const std::string command = "netfit report " + shell_word(folder.string());
  try {
    std::string lines = fmt::format("Report: {}\n", page.string());
    if (exists(page) && last_write_time(page) >= last_write_time(folder / "results.h5"))
      return lines;
    for (const auto& name : publish(page_of({folder}), folder, Restyled::keep)) {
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
