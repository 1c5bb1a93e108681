#include "data/number_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "data/tables/number_columns.hpp"

namespace netfit::data {

NumberTable parse_number_table(std::string_view file, std::string_view bytes,
                               const std::vector<std::string>& names) {
  const std::vector<std::string_view> views(names.begin(), names.end());
  const auto is_header = [&](const Header& cells) { return find_column(cells, views).has_value(); };
  InputFile input(file, bytes, {});
  TableReader table(input, {.is_header = is_header, .numeric = true});
  if (!table.layout().header_known) {
    table.refuse_header(fmt::format("the table needs a header that names its columns, out of {}",
                                    fmt::join(names, ", ")));
  }
  NumberTable result{.header_line = table.layout().header_line};
  Header others = table.layout().header;
  std::vector<WantedColumn> wanted;
  for (const auto& name : names) {
    const auto position = table.column_named(name);
    if (!position || others[*position].empty()) continue;
    others[*position].clear();
    wanted.push_back({name, *position});
    result.names.push_back(name);
  }
  std::erase(others, "");
  result.other_names = std::move(others);
  auto read = read_number_columns(table, wanted);
  result.columns = std::move(read.values);
  result.lines = std::move(read.lines);
  return result;
}

std::vector<std::string> column_names(std::string_view file, std::string_view bytes) {
  InputFile input(file, bytes, {});
  const auto is_header = [](const Header&) { return false; };
  return TableReader(input, {.is_header = is_header, .numeric = true}).layout().header;
}

}  // namespace netfit::data
