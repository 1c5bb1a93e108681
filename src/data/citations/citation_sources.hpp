#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "data/citations/dates.hpp"
#include "data/edge_table.hpp"

namespace netfit::data {

/// The files are all edge lists, or all INSPIRE records. Edge lists are dated by `dates`, by
/// `arxiv_ids`, or else by their own columns.
struct CitationSources {
  std::vector<std::filesystem::path> files;

  ColumnChoice link_columns;
  bool arxiv_ids = false;
  std::optional<std::filesystem::path> dates;
  ColumnChoice date_columns;
  DateOrder date_order = DateOrder::unknown;
  bool keep_unlinked = false;  ///< papers that only the table of dates has

  std::vector<std::string> subjects;  ///< an INSPIRE record needs one of these, if any are given
  bool only_citeable = false;
};

}  // namespace netfit::data
