#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "report/figure.hpp"

namespace netfit::report {

/// Rows of text under a header row.
using Grid = std::vector<Texts>;

/// These rows of a table, rounded.
Grid grid_of(const Table& table, const std::vector<std::size_t>& rows);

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

struct Fact {
  std::string name, value;
};

struct Page {
  std::string title, subtitle;
  std::string verdict;
  bool troubled = false;  ///< the verdict is bad news
  Texts warnings;
  std::vector<Fact> facts;
  std::vector<Section> sections;
};

/// The whole page in one file. `pictures` has the SVG of each figure that was drawn, by its name.
std::string to_html(const Page& page, const std::map<std::string, std::string>& pictures);

enum class Restyled { keep, replace };

/// Writes `out`/report.html and `out`/figures, and returns the names of the figures whose files
/// were kept. If drawing fails, writes all else and then throws Failure.
Texts publish(Page page, const std::filesystem::path& out, Restyled restyled);

}  // namespace netfit::report
