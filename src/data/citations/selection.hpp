#pragma once

#include "data/citations/citation_histogram.hpp"

// Decides which papers and links count. Large losses that the user did not ask for become warnings
// of the network.
namespace netfit::data {

inline Day counted_day(Period date, const CitationWindow& window) {
  return window.coarse_dates == CoarseDates::end ? date.last : date.first;
}

/// Settles each paper's standing, and returns how many are kept. Throws InputError if most have no
/// date, or none is left.
std::size_t select_papers(CitationNetwork& network, const CitationWindow& window, Notes& notes);

/// Leaves one of each link between two kept papers. Returns a line for each reason to drop others.
std::string select_links(CitationNetwork& network);

}  // namespace netfit::data
