#include "data/citations/citation_histogram.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/huge_pages.hpp"
#include "data/citations/selection.hpp"

namespace netfit::data {
namespace {

constexpr std::size_t most_undecided_percent = 1;

struct Citations {
  Period date;  ///< of the cited paper, here to share a cache line
  std::uint32_t count = 0;
  bool live = false, perhaps_live = false;
};

struct CitationCounts {
  std::vector<Citations> papers;
  /// Links to a paper that starts later, that is surely later, and that is surely earlier.
  std::size_t to_later = 0, forward = 0, backward = 0;
};

CitationCounts count_citations(const CitationNetwork& network, const CitationWindow& window) {
  CitationCounts counts;
  reserve_in_huge_pages(counts.papers, network.dates.size());
  for (const Period date : network.dates) counts.papers.push_back({.date = date});
  for (const auto [from, to] : network.links) {
    const Period citing = network.dates[from];
    Citations& cited = counts.papers[to];
    ++cited.count;
    cited.live |= counted_day(citing, window) >= window.live_since;
    cited.perhaps_live |= citing.last >= window.live_since;
    counts.to_later += counted_day(cited.date, window) > counted_day(citing, window) ? 1 : 0;
    counts.forward += cited.date.first > citing.last ? 1 : 0;
    counts.backward += cited.date.last < citing.first ? 1 : 0;
  }
  return counts;
}

/// With dates by the year, many links lie within one period and say nothing either way.
void check_direction(const CitationCounts& counts, std::size_t links) {
  constexpr std::size_t convincing_links = 10, convincing_ratio = 3;
  const bool lopsided =
      counts.forward >= convincing_links && counts.forward > convincing_ratio * counts.backward;
  if (2 * counts.forward <= links && !lopsided) return;
  throw InputError(fmt::format(
      "most links run forward in time: {} lead to a later paper and {} to an earlier one; if the "
      "cited paper comes first, swap the columns, as with --columns 2,1, or else give "
      "--allow-forward-links",
      counts.forward, counts.backward));
}

void check_coarse_dates(const CitationCounts& counts, std::size_t papers, Day live_since,
                        Notes& notes) {
  const std::size_t undecided = std::ranges::count_if(
      counts.papers, [](const Citations& paper) { return paper.perhaps_live && !paper.live; });
  if (undecided == 0) return;
  const std::string fact = fmt::format(
      "the dates are too coarse to tell whether {} of the {} papers were cited since {}", undecided,
      papers, format_day(live_since));
  if (100 * undecided > most_undecided_percent * papers) {
    throw InputError(fact +
                     "; give --live-since as a whole year or month, or count each paper from the "
                     "start or the end of its period, with --coarse-dates start or end");
  }
  notes.push_back(fact + "; they count as dead");
}

std::string describe_figures(const Counts& live, const Counts& dead) {
  double live_papers = 0, dead_papers = 0, live_links = 0, dead_links = 0;
  for (std::int64_t k = 0; k < std::ssize(live); ++k) {
    live_papers += static_cast<double>(live[k]);
    dead_papers += static_cast<double>(dead[k]);
    live_links += static_cast<double>(k * live[k]);
    dead_links += static_cast<double>(k * dead[k]);
  }
  const auto ratio = [](double part, double whole) {
    return whole > 0 ? fmt::format("{:.6g}", part / whole) : "undefined";
  };
  const double papers = live_papers + dead_papers;
  return fmt::format(
      "live fraction: {} (the uncited count as dead)\nmean citations: {} live, {} dead, {} overall",
      ratio(live_papers, papers), ratio(live_links, live_papers), ratio(dead_links, dead_papers),
      ratio(live_links + dead_links, papers));
}

Table histogram_table(const CitationNetwork& network, const std::vector<Citations>& papers,
                      Notes& notes) {
  Counts live(std::ranges::max(papers, {}, &Citations::count).count + 1), dead(live.size());
  for (std::size_t paper = 0; paper < papers.size(); ++paper) {
    if (network.standings[paper] != Standing::kept) continue;
    ++(papers[paper].live ? live : dead)[papers[paper].count];
  }
  notes.push_back(describe_figures(live, dead));
  Table table;
  // Without a row for k = 0, a target would say that the uncited were not counted.
  for (std::int64_t k = 0; k < std::ssize(live); ++k) {
    if (k > 0 && live[k] + dead[k] == 0) continue;
    table.add_count("k", k);
    table.add_count("live", live[k]);
    table.add_count("dead", dead[k]);
  }
  return table;
}

}  // namespace

CitationHistogram citation_histogram(CitationNetwork network, CitationWindow window, Notes& notes) {
  const std::size_t papers = select_papers(network, window, notes);
  const std::string drops = select_links(network);
  const CitationCounts counts = count_citations(network, window);
  notes.push_back(fmt::format("links: kept {}, {} of them to a later-dated paper{}",
                              network.links.size(), counts.to_later, drops));
  if (!window.allow_forward_links) check_direction(counts, network.links.size());
  if (window.coarse_dates == CoarseDates::unsaid) {
    check_coarse_dates(counts, papers, window.live_since, notes);
  }
  Table table = histogram_table(network, counts.papers, notes);
  notes.insert(notes.end(), network.warnings.begin(), network.warnings.end());
  return {std::move(table), std::move(network.warnings)};
}

}  // namespace netfit::data
