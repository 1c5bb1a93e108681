#include "data/tables/edge_columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "core/error.hpp"
#include "core/numbers.hpp"
#include "core/suggest.hpp"
#include "data/tables/edge_doubts.hpp"

namespace netfit::data {
namespace {

using NamePair = std::array<std::string_view, 2>;

constexpr auto end_names = std::to_array<NamePair>({{"citing", "cited"},
                                                    {"citing", "reference"},
                                                    {"citing", "referenced"},
                                                    {"citing", "references"},
                                                    {"source", "target"},
                                                    {"source", "destination"},
                                                    {"src", "dst"},
                                                    {"from", "to"}});
/// As in `FromNodeId` and `citing_paper`, in the order in which they come off.
constexpr auto name_endings = std::to_array<std::string_view>(
    {"pmid", "id", "doi", "node", "vertex", "paper", "work", "word"});

/// One odd row above this many regular ones is a header, whatever it says.
constexpr std::size_t convincing_rows = 10;

std::optional<ColumnPair> find_ends(Header header) {
  for (auto& name : header) {
    name = name_key(name);
    for (const auto ending : name_endings) {
      if (name.ends_with(ending)) name.resize(name.size() - ending.size());
    }
  }
  for (const auto& [from, to] : end_names) {
    const auto first = std::ranges::find(header, from), second = std::ranges::find(header, to);
    if (first == header.end() || second == header.end()) continue;
    return ColumnPair(first - header.begin(), second - header.begin());
  }
  return std::nullopt;
}

/// For a network without direction, the names of an unknown header may not matter.
bool ends_come_first(const TableLayout& layout) {
  const std::size_t at = layout.has_row_names() ? 1 : 0;
  const std::string first = name_key(layout.header[at]), second = name_key(layout.header[at + 1]);
  return are_numbered_names(first, second) || (first == "u" && second == "v") ||
         (first == "0" && second == "1") ||
         (layout.width == at + 2 && (at > 0 || layout.opening_rows.size() > convincing_rows));
}

std::size_t chosen_column(const TableReader& table, const std::string& name,
                          std::string_view option) {
  const TableLayout& layout = table.layout();
  if (!all_digits(name)) {
    if (const auto column = table.column_named(name)) return *column;
    table.refuse_header(fmt::format(
        "{} names the column {}, which the table lacks; {}", option, excerpt(name),
        layout.header.empty() ? "give positions, such as 1,2" : suggest(name, layout.header)));
  }
  const auto width = static_cast<std::int64_t>(layout.width);
  return require_count(fmt::format("a position in {}", option), name, 1, width) - 1;
}

}  // namespace

ColumnPair chosen_columns(const TableReader& table, const ColumnChoice& choice,
                          std::string_view option) {
  const ColumnPair columns{chosen_column(table, choice.names.at(0), option),
                           chosen_column(table, choice.names.at(1), option)};
  if (columns.first == columns.second) {
    throw InputError(fmt::format("{} names one column twice; name two", option));
  }
  return columns;
}

bool has_chosen_names(const Header& header, const ColumnChoice& choice) {
  return !choice.names.empty() && std::ranges::all_of(choice.names, [&](std::string_view name) {
    return !all_digits(name) && find_column(header, std::array{name});
  });
}

TableKind edge_table_kind(const ColumnChoice& choice) {
  return {.is_header =
              [choice](const Header& header) {
                return has_chosen_names(header, choice) || find_ends(header);
              },
          .headerless = choice.headerless};
}

ColumnPair edge_columns(const TableReader& table, const ColumnChoice& choice, bool directed) {
  const TableLayout& layout = table.layout();
  if (layout.width < 2) {
    table.refuse("an edge list needs two cells a row, separated by commas, tabs or spaces");
  }
  if (!choice.names.empty()) return chosen_columns(table, choice, "--columns");
  if (layout.header_known) {
    const ColumnPair ends = *find_ends(layout.header);
    for (const auto column : {ends.first, ends.second}) table.column_named(layout.header[column]);
    return ends;
  }
  refuse_matrix(table);
  if (layout.header.empty()) {
    refuse_doubtful_ends(table);
  } else if (directed || layout.header.size() != layout.width || !ends_come_first(layout)) {
    table.refuse_header(fmt::format(
        "{} looks like a header with unknown names; give the columns of the {} as --columns A,B, "
        "or --no-header if it is a link",
        excerpt(fmt::format("{}", fmt::join(layout.header, ", "))),
        directed ? "citing and the cited paper" : "two ends"));
  }
  return layout.has_row_names() ? ColumnPair{1, 2} : ColumnPair{0, 1};
}

bool names_the_ends(const Header& header) { return find_ends(header).has_value(); }

void note_edge_columns(const TableReader& table, ColumnPair ends, bool directed, Notes& notes) {
  table.note_title(notes);
  notes.push_back(fmt::format("{}: {}column {} {} column {}", table.file(),
                              table.layout().header.empty() ? "no header; " : "",
                              table.column_title(ends.first), directed ? "cites" : "is linked to",
                              table.column_title(ends.second)));
}

}  // namespace netfit::data
