#pragma once

#include <optional>

#include "data/citations/citation_network.hpp"
#include "data/labels.hpp"
#include "data/tables/table_reader.hpp"

namespace netfit::data {

/// Most ids in large networks are such, and have no other spelling.
inline bool is_plain_number(std::string_view id) {
  constexpr std::size_t most_digits = 20;
  bool digits = !id.empty() && id.size() <= most_digits && id.front() != '0';
  for (const char letter : id) digits &= is_digit(letter);
  return digits;
}

/// The papers that tables name. Each id is numbered as a paper, and those that a cell shows to be
/// of the same paper are merged at the end.
class TablePapers {
 public:
  explicit TablePapers(bool arxiv_ids) : arxiv_ids_(arxiv_ids) {}

  /// One spelling for the id, or the several ids, in a cell. Valid until the next call.
  std::string_view spell(const TableReader& table, std::string_view cell);
  /// These take what spell() gives.
  graph::Node add(std::string_view spelt);
  std::optional<graph::Node> find(std::string_view spelt) const;

  /// Keeps the earlier of two dates.
  void date(graph::Node paper, Period period);
  Period date_of(graph::Node paper) const {
    return paper < network.dates.size() ? network.dates[paper] : Period{};
  }
  /// Moves the links, dates and standing of each id to the first id of its paper.
  void merge_ids();
  graph::Node first_id(graph::Node paper);

  Labels ids;
  CitationNetwork network;

 private:
  bool arxiv_ids_;
  std::vector<graph::Node> earlier_ids_;  ///< [id]: one of the same paper, or itself
  std::string label_, spelt_;
};

}  // namespace netfit::data
