#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "data/citations/dates.hpp"
#include "data/input/formats.hpp"
#include "data/tables/edge_columns.hpp"

namespace netfit::data {

inline constexpr std::array citation_formats{Format::table, Format::konect, Format::web_of_science,
                                             Format::inspire, Format::openalex};

/// The files all have one format. Tables are dated by `dates`, by `arxiv_ids`, or else by their own
/// columns.
struct CitationSources {
  std::vector<std::filesystem::path> files;
  FileOptions file_options;

  ColumnChoice link_columns;
  bool arxiv_ids = false;
  std::optional<std::filesystem::path> dates;
  Encoding dates_encoding;  ///< if not that of the other files
  ColumnChoice date_columns;
  DateOrder date_order = DateOrder::unknown;
  bool keep_unlinked = false;  ///< papers that only the table of dates has

  std::vector<std::string> subjects;  ///< an INSPIRE record needs one of these, if any are given
  bool only_citeable = false;
  bool allow_missing_pages = false;
};

}  // namespace netfit::data
