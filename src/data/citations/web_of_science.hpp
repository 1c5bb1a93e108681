#pragma once

#include "data/citations/citation_network.hpp"
#include "data/citations/wos_records.hpp"
#include "data/labels.hpp"

namespace netfit::data {

/// Gathers papers and links from Web of Science exports. A reference is matched to a record by its
/// DOI, or else by first author, year, source, volume and page.
class WebOfSciencePapers {
 public:
  explicit WebOfSciencePapers(Notes& notes) : notes_(notes) {}

  void read(InputFile& file);
  CitationNetwork finish();

 private:
  static constexpr graph::Node nobody = UINT32_MAX, several = nobody - 1;

  /// `doi`, `other_doi` and `place` number its keys, or are `nobody`.
  struct Reference {
    graph::Node citing, doi, other_doi, place;
  };

  void add_record(const std::string& file, const WosRecord& record);
  void add_reference(graph::Node citing, std::string_view text);
  graph::Node key(const std::string& text);
  void claim(const std::string& text, graph::Node paper);
  graph::Node cited_paper(const Reference& reference) const;

  Notes& notes_;
  Labels accession_numbers_, keys_;
  std::vector<graph::Node> owners_;  ///< [key]: the paper that has it
  std::vector<bool> has_doi_;        ///< [paper]
  std::vector<Reference> references_;
  CitationNetwork network_;
  std::size_t repeats_ = 0;
};

}  // namespace netfit::data
