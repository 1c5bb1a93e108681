#pragma once

#include "data/citations/citation_histogram.hpp"
#include "data/citations/citation_sources.hpp"

namespace netfit::data {

/// Streams the files. Throws InputError.
CitationNetwork read_citations(const CitationSources& sources, Notes& notes);

}  // namespace netfit::data
