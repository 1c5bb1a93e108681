#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>

#include "report/pages/page.hpp"
#include "report/report.hpp"
#include "results/fit_result.hpp"
#include "store/store.hpp"
#include "support/files.hpp"

namespace netfit::testing {

struct MadeUpRun {
  std::map<std::string, std::string> attributes;
  std::map<std::string, Table> tables;
  std::string fit_yaml;

  /// Makes `folder` a finished run.
  std::filesystem::path write(const std::filesystem::path& folder) const {
    store::Outputs outputs{.attributes = attributes};
    outputs.attributes.emplace("kind", fit_yaml.empty() ? "sweep" : "fit");
    outputs.attributes.emplace("name", folder.filename());
    for (const auto& entry : tables) {
      outputs.tables.push_back({entry.first, [&](const TableSink& sink) { sink(entry.second); }});
    }
    if (!fit_yaml.empty()) outputs.files["fit.yaml"] = fit_yaml;
    auto store = store::Store::open_to_write(folder);
    store.set_manifest({"model: made-up\n"});
    store.publish(outputs, {.state = store::State::finished});
    return folder;
  }
};

inline const report::Figure& figure_named(const report::Page& page, std::string_view name) {
  for (const auto& section : page.sections) {
    for (const auto& figure : section.figures) {
      if (figure.name == name) return figure;
    }
  }
  throw std::runtime_error("the page has no figure " + std::string(name));
}

/// The first table whose header has this column.
inline const report::Grid& grid_with(const report::Page& page, const std::string& column) {
  for (const auto& section : page.sections) {
    for (const auto& grid : section.grids) {
      if (std::ranges::count(grid.front(), column) > 0) return grid;
    }
  }
  throw std::runtime_error("the page has no column " + column);
}

/// Appends a row of numbers to a table, after some texts.
inline void add_row(Table& table, const results::Named<std::string>& texts,
                    const results::Named<double>& numbers) {
  for (const auto& [name, text] : texts) table.add_text(name, text);
  for (const auto& [name, number] : numbers) table.add_number(name, number);
}

/// Draws the whole page, into $NETFIT_TEST_PAGES if that is set, and returns its text.
inline std::string drawn(const std::vector<std::filesystem::path>& runs) {
  const char* kept = std::getenv("NETFIT_TEST_PAGES");
  const auto out =
      (kept != nullptr ? kept : runs[0].parent_path()) / (runs[0].filename() += "-page");
  report::write_report(runs, out);
  return read_bytes(out / "report.html");
}

}  // namespace netfit::testing
