#include "data/citations/date_column.hpp"

#include <fmt/core.h>

namespace netfit::data {
namespace {

DateOrder only_possible_order(std::string_view text) {
  const bool day_first = parse_period(text, DateOrder::day_first).has_value();
  if (day_first == parse_period(text, DateOrder::month_first).has_value())
    return DateOrder::unknown;
  return day_first ? DateOrder::day_first : DateOrder::month_first;
}

}  // namespace

bool could_be_date(std::string_view text) {
  return parse_period(text, DateOrder::day_first) || parse_period(text, DateOrder::month_first);
}

Period DateColumn::read(const TableReader& table) {
  const auto cell = table.cells()[column_];
  if (means_missing(cell)) return {};
  if (const auto period = parse_period(cell, order_)) return *period;
  if (!could_be_date(cell)) {
    const bool serial = all_digits(cell) && cell.size() == 5;
    table.refuse(fmt::format("{} is {}; write dates as 2003, 2003-01 or 2003-01-15", excerpt(cell),
                             serial ? "no date, unless a spreadsheet's serial number" : "no date"));
  }
  if (order_ != DateOrder::unknown) {
    table.refuse(
        fmt::format("the date {} does not have the {} first, as the others do; write "
                    "dates as 2003-01-15",
                    excerpt(cell), order_ == DateOrder::day_first ? "day" : "month"));
  }
  order_ = find_order(table, cell);
  return read(table);
}

DateOrder DateColumn::find_order(const TableReader& table, std::string_view cell) const {
  DateOrder order = only_possible_order(cell);
  // A pipe cannot be read twice.
  if (order == DateOrder::unknown && std::filesystem::is_regular_file(table.file())) {
    InputFile again(table.file(), table.encoding());
    TableReader ahead(again, kind_);
    while (order == DateOrder::unknown && ahead.next()) {
      order = only_possible_order(ahead.cells()[column_]);
    }
  }
  if (order != DateOrder::unknown) return order;
  table.refuse(fmt::format("the date {} is ambiguous; give --date-order dmy or --date-order mdy",
                           excerpt(cell)));
}

}  // namespace netfit::data
