#pragma once

#include <string>
#include <vector>

#include "data/tables/table_reader.hpp"
#include "graph/edge.hpp"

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
/// The columns of the two ends: the citing paper first, if `directed`.
ColumnPair edge_columns(const TableReader& table, const ColumnChoice& choice, bool directed,
                        Notes& notes);

struct Network {
  graph::Node nodes = 0;
  std::vector<graph::Edge> edges;
};

/// An edge list with any labels, as a simple undirected network. Throws InputError.
Network read_network(InputFile& file, const ColumnChoice& choice, Notes& notes);

}  // namespace netfit::data
