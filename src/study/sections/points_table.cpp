#include <fmt/core.h>

#include <algorithm>

#include "core/suggest.hpp"
#include "data/input_file.hpp"
#include "data/number_table.hpp"
#include "study/sections/sections.hpp"

namespace netfit::study {
namespace {

/// Passing over a misspelt parameter would run its default in silence.
void refuse_misspelt(const std::string& file, const data::NumberTable& table,
                     const std::vector<std::string>& absent) {
  for (const auto& other : table.other_names) {
    const std::string remedy = suggest(other, absent);
    if (!remedy.starts_with("did you mean")) continue;
    throw InputError(file, table.header_line,
                     fmt::format("the column {} is no parameter; {} If not, rename or remove it",
                                 data::excerpt(other), remedy));
  }
}

void fill_column(const std::string& file, const data::NumberTable& table, std::size_t column,
                 const models::Model& model, PointsTable& points) {
  const std::size_t i = model.parameter_index(table.names[column]);
  const models::Parameter& parameter = model.parameters[i];
  if (points.given[i]) {
    throw InputError(file, table.header_line,
                     fmt::format("two columns give {}; keep one", parameter.name));
  }
  points.given[i] = true;
  for (std::size_t row = 0; row < table.lines.size(); ++row) {
    const double value = table.columns[column][row];
    if (!parameter.allows(value)) {
      throw InputError(file, table.lines[row],
                       fmt::format("{} is {}; give {}", parameter.name, value, parameter.rule()));
    }
    points.points[row][i] = value;
  }
}

}  // namespace

PointsTable parse_points(const std::string& file, const std::string& bytes,
                         const models::Model& model) {
  std::vector<std::string> spellings = model.parameter_names();
  for (const auto& parameter : model.parameters) {
    if (!parameter.greek.empty()) spellings.push_back(parameter.greek);
  }
  const data::NumberTable table = data::parse_number_table(file, bytes, spellings);
  const std::size_t width = model.parameters.size();
  PointsTable points{std::vector<bool>(width),
                     std::vector(table.lines.size(), std::vector<double>(width)),
                     table.other_names};
  for (std::size_t column = 0; column < table.names.size(); ++column) {
    fill_column(file, table, column, model, points);
  }
  std::vector<std::string> absent;
  for (std::size_t i = 0; i < width; ++i) {
    if (!points.given[i]) absent.push_back(model.parameters[i].name);
  }
  refuse_misspelt(file, table, absent);
  return points;
}

}  // namespace netfit::study
