#pragma once

#include <string>
#include <vector>

#include "data/citations/dates.hpp"
#include "graph/edge.hpp"

namespace netfit::data {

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

}  // namespace netfit::data
