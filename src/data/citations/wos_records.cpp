#include "data/citations/wos_records.hpp"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "data/tables/cells.hpp"
#include "data/tables/line_reader.hpp"

namespace netfit::data {
namespace {

using TakeWosRecord = std::function<void(const WosRecord&)>;

constexpr std::size_t tag_letters = 2;
constexpr std::size_t longest_wos_field = 16 * mebibyte;

/// Exports that are joined end to end each bring their byte order mark.
std::optional<std::string_view> next_filled_line(LineReader& lines) {
  while (const auto line = lines.next()) {
    const std::string_view text = without_byte_order_mark(*line);
    if (!trimmed(text).empty() && !text.starts_with("# ")) return text;
  }
  return {};
}

/// The export quotes nothing, so a title may start with a quote; a spreadsheet quotes whole cells.
std::vector<std::string> tabbed_cells(std::string_view line) {
  std::vector<std::string> cells;
  for (bool more = true; more;) {
    more = contains(line, "\t");
    std::string_view cell = trimmed(take_until(line, "\t"));
    const bool quoted = cell.size() > 1 && cell.front() == '"' && cell.back() == '"';
    if (quoted) cell = trimmed(cell.substr(1, cell.size() - 2));
    if (cell.ends_with(".0") && all_digits(cell.substr(0, cell.size() - 2))) cell.remove_suffix(2);
    cells.emplace_back(means_missing(cell) ? "" : cell);
  }
  return cells;
}

void read_tabbed_export(LineReader& lines, std::string_view header, const TakeWosRecord& take) {
  auto tags = tabbed_cells(header);
  while (!tags.empty() && tags.back().empty()) tags.pop_back();
  while (const auto line = next_filled_line(lines)) {
    auto cells = tabbed_cells(*line);
    while (cells.size() > tags.size() && cells.back().empty()) cells.pop_back();
    if (cells == tags) continue;
    if (cells.size() != tags.size()) {
      lines.refuse(
          fmt::format("this record has {} cells where the header has {}; if the export is "
                      "cut short or was edited, make it again",
                      cells.size(), tags.size()));
    }
    WosRecord record{.line = lines.number()};
    for (std::size_t i = 0; i < tags.size(); ++i)
      record.fields[ascii_lower(tags[i])] = std::move(cells[i]);
    take(record);
  }
}

void read_tagged_export(LineReader& lines, std::string_view first, const TakeWosRecord& take) {
  WosRecord record;
  std::string tag;
  for (std::optional line = first; line; line = next_filled_line(lines)) {
    const bool continues = line->starts_with("  ") && !record.fields.empty();
    if (!continues &&
        (line->starts_with(' ') || (line->size() > tag_letters && (*line)[tag_letters] != ' '))) {
      if (line->starts_with("EF")) continue;  // and the next export, on the same line
      lines.refuse(
          fmt::format("{} starts with no tag, such as PY; make the export again", excerpt(*line)));
    }
    if (!continues) tag = line->substr(0, tag_letters);
    if (tag == "PT" && !record.fields.empty()) break;
    if (tag == "ER" && !record.fields.empty()) take(std::exchange(record, {}));
    if (tag == "ER" || tag == "EF" || tag == "FN" || tag == "VR") continue;
    if (record.fields.empty()) record.line = lines.number();
    std::string& field = record.fields[ascii_lower(tag)];
    if (!field.empty()) field += "; ";
    field += trimmed(line->substr(std::min(tag_letters, line->size())));
    if (field.size() > longest_wos_field)
      lines.refuse("a field is longer than the limit of 16 MiB");
  }
  if (record.fields.empty()) return;
  lines.refuse(fmt::format(
      "the record from line {} has no ER, so it is cut short; make the export again", record.line));
}

}  // namespace

void read_wos_records(InputFile& file, const TakeWosRecord& take) {
  LineReader lines(file);
  const auto first = next_filled_line(lines);
  if (!first) return;
  if (contains(*first, "\t")) {
    read_tabbed_export(lines, *first, take);
  } else {
    read_tagged_export(lines, *first, take);
  }
}

}  // namespace netfit::data
