#pragma once

#include <string>
#include <vector>

#include "data/tables/table_reader.hpp"

namespace netfit::data {

/// How the user has told the columns of a table apart, if at all.
struct ColumnChoice {
  std::vector<std::string> names;  ///< none, or two: names in the header, or positions from 1
  bool headerless = false;
};

struct ColumnPair {
  std::size_t first = 0, second = 1;
};

/// Refuses names that the table lacks. `option` is for messages.
ColumnPair chosen_columns(const TableReader& table, const ColumnChoice& choice,
                          std::string_view option);
/// Whether the user has chosen columns by name, and `header` has both.
bool has_chosen_names(const Header& header, const ColumnChoice& choice);

TableKind edge_table_kind(const ColumnChoice& choice);
/// The columns of the two ends: the citing paper first, if `directed`. Refuses a table in which
/// they are in doubt.
ColumnPair edge_columns(const TableReader& table, const ColumnChoice& choice, bool directed);
/// Whether the header names the two ends, as `source` and `target` do.
bool names_the_ends(const Header& header);

void note_edge_columns(const TableReader& table, ColumnPair ends, bool directed, Notes& notes);

}  // namespace netfit::data
