#include "data/edge_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "core/error.hpp"
#include "core/numbers.hpp"
#include "core/suggest.hpp"
#include "data/labels.hpp"
#include "data/repeats.hpp"
#include "data/tables/label_cell.hpp"

namespace netfit::data {
namespace {

using NamePair = std::array<std::string_view, 2>;

constexpr auto end_names = std::to_array<NamePair>({{"citing", "cited"},
                                                    {"citing", "reference"},
                                                    {"source", "target"},
                                                    {"source", "destination"},
                                                    {"src", "dst"},
                                                    {"from", "to"}});
/// As in `FromNodeId` and `citing_paper`, in the order in which they come off.
constexpr auto name_endings =
    std::to_array<std::string_view>({"id", "doi", "node", "vertex", "paper", "work", "word"});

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
  const std::string first = name_key(layout.header[0]), second = name_key(layout.header[1]);
  return are_numbered_names(first, second) || (first == "u" && second == "v") ||
         (layout.width == 2 && layout.sampled_rows > convincing_rows);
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

ColumnPair edge_columns(const TableReader& table, const ColumnChoice& choice, bool directed,
                        Notes& notes) {
  const TableLayout& layout = table.layout();
  if (layout.width < 2) {
    table.refuse("an edge list needs two cells a row, separated by commas, tabs or spaces");
  }
  ColumnPair columns;
  if (!choice.names.empty()) {
    columns = chosen_columns(table, choice, "--columns");
  } else if (layout.header_known) {
    columns = *find_ends(layout.header);
    for (const auto column : {columns.first, columns.second})
      table.column_named(layout.header[column]);
  } else if (!layout.header.empty() && (directed || !ends_come_first(layout))) {
    table.refuse_header(fmt::format(
        "{} looks like a header with unknown names; give the columns of the {} as --columns A,B, "
        "or --no-header if it is a link",
        excerpt(fmt::format("{}", fmt::join(layout.header, ", "))),
        directed ? "citing and the cited paper" : "two ends"));
  }
  table.note_title(notes);
  const auto name = [&](std::size_t column) {
    return layout.header.empty() ? std::to_string(column + 1) : excerpt(layout.header[column]);
  };
  notes.push_back(fmt::format("{}: {}column {} {} column {}", table.file(),
                              layout.header.empty() ? "no header; " : "", name(columns.first),
                              directed ? "cites" : "is linked to", name(columns.second)));
  return columns;
}

Network read_network(InputFile& file, const ColumnChoice& choice, Notes& notes) {
  TableReader table(file, edge_table_kind(choice));
  const ColumnPair columns = edge_columns(table, choice, false, notes);
  Labels labels;
  std::string storage;
  const auto node_in = [&](std::size_t column) {
    return labels.add(label_in(table, column, storage));
  };
  Network network;
  std::size_t loops = 0;
  while (table.next()) {
    const graph::Node from = node_in(columns.first), to = node_in(columns.second);
    if (from == to) {
      ++loops;
    } else {
      network.edges.push_back({std::min(from, to), std::max(from, to)});
    }
  }
  network.nodes = labels.size();
  if (network.nodes == 0) table.refuse_header("the table has a header but no rows");
  const std::size_t repeats = remove_repeats(network.edges, network.nodes);
  notes.push_back(fmt::format("edges: {} kept; dropped: {} loops, {} repeated or reversed",
                              network.edges.size(), loops, repeats));
  return network;
}

}  // namespace netfit::data
