#pragma once

#include "core/table.hpp"
#include "data/citations/citation_network.hpp"
#include "data/input_file.hpp"

namespace netfit::data {

struct CitationWindow {
  Day live_since = 0;
  Day until = undated - 1;
};

/// `k,live,dead`: a row for k = 0, and one for each other k that a paper has. The notes say what
/// was kept and dropped, and give the live fraction and the means. Throws InputError if most papers
/// have no date, or none is left.
Table citation_histogram(CitationNetwork network, CitationWindow window, Notes& notes);

}  // namespace netfit::data
