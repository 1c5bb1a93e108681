#include "data/tables/number_columns.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "core/error.hpp"
#include "core/numbers.hpp"

namespace netfit::data {
namespace {

constexpr std::size_t digits_in_a_group = 3;

/// Spaces of three widths and the Swiss apostrophes, which only ever stand between thousands.
constexpr auto neutral_marks = std::to_array<std::string_view>(
    {" ", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89", "'", "\xE2\x80\x99"});

/// `1,234,567.5` less its commas; the text as it was, if it is not grouped by `mark`.
std::string ungrouped(std::string_view text, std::string_view mark) {
  const std::size_t sign = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  std::size_t at = text.find(mark);
  if (at == std::string_view::npos || at > sign + digits_in_a_group ||
      !all_digits(text.substr(sign, at - sign)) || text[sign] == '0') {
    return std::string(text);
  }
  std::string plain(text.substr(0, at));
  while (text.substr(at).starts_with(mark)) {
    at += mark.size();
    const std::size_t end = std::min(text.find_first_not_of("0123456789", at), text.size());
    if (end - at != digits_in_a_group) return std::string(text);
    plain += text.substr(at, digits_in_a_group);
    at = end;
  }
  if (text.find_first_of("eE", at) != std::string_view::npos) return std::string(text);
  return plain += text.substr(at);
}

double parse_with_mark(std::string_view cell, char decimal_mark) {
  const std::string_view other_mark = decimal_mark == '.' ? "," : ".";
  std::string text = ungrouped(cell, other_mark);
  for (const auto mark : neutral_marks) text = ungrouped(text, mark);
  if (text.find(other_mark) != std::string::npos) return not_a_number;
  std::ranges::replace(text, decimal_mark, '.');
  return parse_number(text).value_or(not_a_number);
}

/// A cell's value under each decimal mark; NaN where it has none.
struct Readings {
  double point = not_a_number, comma = not_a_number;

  bool ambiguous() const { return point < comma || point > comma; }
  /// The one mark that an ambiguous cell holds: as the decimal mark it gives the smaller value.
  char mark() const { return std::abs(point) < std::abs(comma) ? '.' : ','; }
  double with(char decimal_mark) const { return decimal_mark == '.' ? point : comma; }
};

/// The decimal mark of a table, as far as cells like `0,5` or `1,234.5` have shown it.
struct MarkEvidence {
  char mark = 0;
  std::size_t line = 0;

  void add(const TableReader& table, std::string_view cell, Readings readings) {
    if (std::isnan(readings.point) == std::isnan(readings.comma)) return;
    const char shown = std::isnan(readings.comma) ? '.' : ',';
    if (mark == 0) *this = {shown, table.line()};
    if (shown == mark) return;
    table.refuse(
        fmt::format("{} needs '{}' as the decimal mark, but line {} needs '{}'; use one "
                    "throughout",
                    excerpt(cell), shown, line, mark));
  }
};

Readings read_cell(const TableReader& table, std::string_view cell, const WantedColumn& column) {
  if (column.may_be_missing && means_missing(cell)) return {};
  const Readings readings{parse_with_mark(cell, '.'), parse_with_mark(cell, ',')};
  if (std::isnan(readings.point) && std::isnan(readings.comma)) {
    table.refuse(fmt::format("{} is {}; give a finite number, or start the line with # to skip it",
                             column.name, cell.empty() ? "empty" : excerpt(cell)));
  }
  return readings;
}

/// For a table whose only marks are like that of `3.368`. Zero if it stays in doubt.
char likely_decimal_mark(char mark, char separator, bool usually_whole, bool in_every_cell) {
  const char customary = separator == ';' ? ',' : '.';
  if (in_every_cell && mark != separator) return mark;
  if (mark == customary) return usually_whole ? '\0' : mark;
  return usually_whole ? customary : '\0';
}

std::vector<double> settle(const TableReader& table, const WantedColumn& column,
                           const std::vector<Readings>& cells,
                           const std::vector<std::size_t>& lines, char known_mark) {
  const bool in_every_cell = std::ranges::all_of(cells, &Readings::ambiguous);
  std::vector<double> values;
  for (const Readings& cell : cells) {
    char mark = known_mark;
    if (mark == 0 && cell.ambiguous()) {
      mark = likely_decimal_mark(cell.mark(), table.layout().dialect.separator,
                                 column.usually_whole, in_every_cell);
    }
    if (mark == 0 && cell.ambiguous()) {
      throw InputError(table.file(), lines[values.size()],
                       fmt::format("{} is ambiguous: it could be {} or {}; save the table without "
                                   "marks between thousands",
                                   column.name, cell.point, cell.comma));
    }
    values.push_back(cell.with(mark));
  }
  return values;
}

}  // namespace

NumberColumns read_number_columns(TableReader& table, const std::vector<WantedColumn>& wanted) {
  NumberColumns columns;
  std::vector<std::vector<Readings>> cells(wanted.size());
  MarkEvidence evidence;
  while (table.next()) {
    columns.lines.push_back(table.line());
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      const auto cell = table.cells()[wanted[i].position];
      cells[i].push_back(read_cell(table, cell, wanted[i]));
      evidence.add(table, cell, cells[i].back());
    }
  }
  if (columns.lines.empty()) table.refuse_header("the table has a header but no rows");
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    columns.values.push_back(settle(table, wanted[i], cells[i], columns.lines, evidence.mark));
  }
  return columns;
}

}  // namespace netfit::data
