#include "results/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "core/error.hpp"
#include "store/store.hpp"

namespace netfit::results {
namespace {

std::filesystem::path results_of(const std::filesystem::path& folder) {
  auto file = folder / "results.h5";
  if (std::filesystem::exists(file)) return file;
  if (store::holds_run(folder)) {
    throw InputError(
        fmt::format("{} has no results yet; finish it with netfit resume", folder.string()));
  }
  throw InputError(
      fmt::format("{} is not a run; name a folder that netfit run made, such as "
                  "results/hep-th",
                  folder.string()));
}

}  // namespace

Run::Run(const std::filesystem::path& folder)
    : results_(results_of(folder)), tables_(results_.table_names()) {
  auto attributes = results_.attributes();
  name = attributes["name"];
  model = attributes["model"];
  target = attributes["target"];
  target_id = attributes["target_id"];
  study = attributes["study"];
  build = attributes["build"];
  std::istringstream names(attributes["parameters"]);
  for (std::string parameter; std::getline(names, parameter, ',');) parameters.push_back(parameter);
  if (attributes["kind"] == "fit") fit = read_fit_file(folder / fit_file_name);
  if (store::holds_run(folder) &&
      store::read_status(folder).progress.state != store::State::finished) {
    warnings.push_back(name + " is unfinished. These are the results that it last wrote.");
  }
}

Table Run::table(const std::string& table_name) const {
  return std::ranges::count(tables_, table_name) > 0 ? results_.read(table_name) : Table{};
}

void Run::stream(const std::string& table_name, const Texts& wanted, const TableSink& sink) const {
  if (std::ranges::count(tables_, table_name) == 0) return;
  Texts columns = results_.column_names(table_name);
  std::erase_if(columns, [&](const std::string& column) {
    return !wanted.empty() && std::ranges::count(wanted, column) == 0;
  });
  results_.read(table_name, columns, sink);
}

Numbers numbers_in(const Table& table, std::string_view name) {
  const Column* column = table.find(name);
  if (column == nullptr || std::holds_alternative<Texts>(column->cells)) {
    return Numbers(table.rows(), not_a_number);
  }
  return column->as_numbers();
}

Texts texts_in(const Table& table, std::string_view name) {
  const Column* column = table.find(name);
  const auto* texts = column == nullptr ? nullptr : std::get_if<Texts>(&column->cells);
  return texts == nullptr ? Texts(table.rows()) : *texts;
}

Texts distinct(const Texts& texts) {
  Texts found;
  for (const auto& text : texts) {
    if (std::ranges::find(found, text) == found.end()) found.push_back(text);
  }
  return found;
}

}  // namespace netfit::results
