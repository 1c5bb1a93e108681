#pragma once

#include <cstdlib>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>

#include "report/pages/page.hpp"
#include "store/store.hpp"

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

}  // namespace netfit::testing
