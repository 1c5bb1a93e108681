#pragma once

#include "report/figures/figure.hpp"

namespace netfit::report {

/// Rows of text under a header row.
using Grid = std::vector<Texts>;

/// Its parts are shown in this order. All of its text is plain text.
struct Section {
  std::string heading;
  Texts paragraphs;
  std::vector<Grid> grids;
  Texts warnings;
  Texts notes;
  std::vector<Figure> figures;
  std::string listing;  ///< lines in a fixed-width font
};

using Facts = std::vector<std::pair<std::string, std::string>>;  ///< names and values

struct Page {
  std::string title, subtitle;
  std::string verdict;
  bool troubled = false;  ///< the verdict is bad news
  Texts warnings;
  Facts facts;
  std::vector<Section> sections;
  std::uint64_t results = 0;  ///< the checksum of those that it shows, if they are final
};

}  // namespace netfit::report
