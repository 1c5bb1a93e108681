#include "core/table.hpp"

#include <algorithm>

namespace netfit {
namespace {

template <class Cells>
Cells& cells_named(Table& table, std::string_view name) {
  for (auto& column : table.columns) {
    if (column.name == name) return std::get<Cells>(column.cells);
  }
  table.columns.push_back({std::string(name), Cells{}});
  return std::get<Cells>(table.columns.back().cells);
}

}  // namespace

std::size_t Column::size() const {
  return std::visit([](const auto& values) { return values.size(); }, cells);
}

Numbers Column::as_numbers() const {
  if (const auto* counts = std::get_if<Counts>(&cells)) return {counts->begin(), counts->end()};
  return std::get<Numbers>(cells);
}

const Column* Table::find(std::string_view name) const {
  const auto found = std::find_if(columns.begin(), columns.end(),
                                  [&](const Column& column) { return column.name == name; });
  return found == columns.end() ? nullptr : &*found;
}

void Table::add_number(std::string_view name, double value) {
  cells_named<Numbers>(*this, name).push_back(value);
}

void Table::add_count(std::string_view name, std::int64_t value) {
  cells_named<Counts>(*this, name).push_back(value);
}

void Table::add_text(std::string_view name, std::string value) {
  cells_named<Texts>(*this, name).push_back(std::move(value));
}

}  // namespace netfit
