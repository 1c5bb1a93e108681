#pragma once

#include "data/citations/citation_network.hpp"
#include "data/citations/citation_sources.hpp"
#include "data/labels.hpp"

namespace netfit::data {

/// Gathers papers and links from edge lists, and dates them.
class LinkTables {
 public:
  LinkTables(const CitationSources& sources, Notes& notes) : sources_(sources), notes_(notes) {
    if (sources.dates) date_table_.emplace(*sources.dates);
  }

  void read(InputFile& file);
  CitationNetwork finish();

 private:
  /// A row waits here while the slots of its ids are fetched, which in a large network takes
  /// longer than reading it.
  struct Row {
    std::string citing, cited;
    Day citing_day = undated, cited_day = undated;
  };
  static constexpr std::size_t waiting_rows = 16;

  void add(const Row& row);
  /// One spelling for each paper; valid until the next call.
  std::string_view id_in(TableReader& table, std::size_t column);
  void read_date_table(InputFile& file);

  const CitationSources& sources_;
  Notes& notes_;
  std::optional<InputFile> date_table_;  ///< opened first, so that a wrong name is told at once
  Labels papers_;
  CitationNetwork network_;
  std::vector<Day> cited_dates_;  ///< second-hand: used for papers that cite nothing
  std::string storage_;
};

}  // namespace netfit::data
