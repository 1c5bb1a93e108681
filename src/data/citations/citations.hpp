#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/table.hpp"
#include "data/citations/dates.hpp"
#include "data/edge_table.hpp"
#include "data/input_file.hpp"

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

/// Whether a paper counts, and why not. A link is dropped for the later reason of its two papers.
enum class Standing : std::uint8_t {
  kept,
  too_late,
  no_date,
  not_citeable,
  other_subject,
  no_record
};

struct CitationNetwork {
  std::vector<Day> dates;  ///< [paper]
  std::vector<Standing> standings;
  std::vector<graph::Edge> links;          ///< from the citing paper to the cited, as read
  graph::Node linked_papers = UINT32_MAX;  ///< the papers after these come from a table of dates
  std::string undated_id;                  ///< of some paper without a date, for messages

  void resize(graph::Node papers) {
    dates.resize(papers, undated);
    standings.resize(papers, Standing::kept);
  }
};

/// Streams the files. Throws InputError.
CitationNetwork read_citations(const CitationSources& sources, Notes& notes);

struct CitationWindow {
  Day live_since = 0;
  Day until = undated - 1;
};

/// `k,live,dead`: a row for k = 0, and one for each other k that a paper has. The notes say what
/// was kept and dropped, and give the live fraction and the means. Throws InputError if most papers
/// have no date, or none is left.
Table citation_histogram(CitationNetwork network, CitationWindow window, Notes& notes);

}  // namespace netfit::data
