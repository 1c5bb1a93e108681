#include "data/citations/citation_histogram.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/huge_pages.hpp"
#include "data/repeats.hpp"

namespace netfit::data {
namespace {

/// In the order of Standing.
constexpr auto reasons =
    std::to_array<std::string_view>({"", "dated after --until", "without a date", "not citeable",
                                     "of another subject", "outside the records"});

struct ByStanding {
  std::array<std::size_t, reasons.size()> counts{};

  std::size_t& operator[](Standing standing) { return counts[static_cast<std::size_t>(standing)]; }
  /// A line for each reason that applies.
  std::string drops(std::string_view words) const {
    std::string text;
    for (std::size_t i = 1; i < counts.size(); ++i) {
      if (counts[i] > 0) text += fmt::format("\n  dropped {} {}{}", counts[i], words, reasons[i]);
    }
    return text;
  }
};

void require_dates(const CitationNetwork& network) {
  const std::size_t linked = std::min<std::size_t>(network.linked_papers, network.dates.size());
  std::size_t papers = 0, missing = 0;
  for (std::size_t paper = 0; paper < linked; ++paper) {
    if (network.standings[paper] != Standing::kept) continue;
    ++papers;
    if (network.dates[paper] == undated) ++missing;
  }
  if (2 * missing <= papers) return;
  const std::string advice =
      network.undated_id.empty()
          ? "; add earliest_date to the fields of the search"
          : fmt::format(
                ", such as {}; check that the dates are those of these papers, with the ids spelt "
                "alike (--arxiv-ids dates arXiv numbers by themselves)",
                excerpt(network.undated_id));
  throw InputError(fmt::format("most papers have no date: dates are missing for {} of {}{}",
                               missing, papers, advice));
}

void select_papers(CitationNetwork& network, CitationWindow window, Notes& notes) {
  ByStanding papers;
  Day first = undated, last = -undated;
  for (std::size_t paper = 0; paper < network.dates.size(); ++paper) {
    const Day day = network.dates[paper];
    Standing& standing = network.standings[paper];
    if (standing == Standing::kept && day > window.until) {
      standing = day == undated ? Standing::no_date : Standing::too_late;
    }
    ++papers[standing];
    if (standing != Standing::kept) continue;
    first = std::min(first, day);
    last = std::max(last, day);
  }
  papers[Standing::no_record] = 0;
  if (papers[Standing::kept] == 0) {
    throw InputError("no paper is left; loosen --until, --subject or --citeable" +
                     papers.drops(""));
  }
  notes.push_back(fmt::format("papers: kept {}, dated {} to {}{}", papers[Standing::kept],
                              format_day(first), format_day(last), papers.drops("")));
  if (last < window.live_since) {
    notes.emplace_back("warning: every paper is dated before --live-since, so none is live");
  }
}

struct Citations {
  Day day = undated;  ///< of the cited paper, here to share a cache line
  std::uint32_t count = 0;
  bool live = false;
};

std::vector<Citations> count_citations(CitationNetwork& network, Day live_since, Notes& notes) {
  ByStanding links;
  std::size_t to_self = 0, forward = 0;
  std::erase_if(network.links, [&](graph::Edge link) {
    const Standing standing = std::max(network.standings[link.from], network.standings[link.to]);
    ++links[standing];
    if (standing == Standing::kept && link.from == link.to) ++to_self;
    return standing != Standing::kept || link.from == link.to;
  });
  const auto papers = static_cast<graph::Node>(network.dates.size());
  const std::size_t repeats = remove_repeats(network.links, papers);
  std::vector<Citations> citations;
  reserve_in_huge_pages(citations, papers);
  for (const Day day : network.dates) citations.push_back({.day = day});
  for (const auto [citing, cited] : network.links) {
    ++citations[cited].count;
    citations[cited].live |= network.dates[citing] >= live_since;
    forward += citations[cited].day > network.dates[citing] ? 1 : 0;
  }
  notes.push_back(
      fmt::format("links: kept {}, {} of them to a later-dated paper{}\n  dropped {} "
                  "self-citations\n  dropped {} repeats",
                  network.links.size(), forward, links.drops("with a paper "), to_self, repeats));
  return citations;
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

}  // namespace

Table citation_histogram(CitationNetwork network, CitationWindow window, Notes& notes) {
  require_dates(network);
  select_papers(network, window, notes);
  const auto citations = count_citations(network, window.live_since, notes);
  Counts live(std::ranges::max(citations, {}, &Citations::count).count + 1), dead(live.size());
  for (std::size_t paper = 0; paper < citations.size(); ++paper) {
    if (network.standings[paper] != Standing::kept) continue;
    ++(citations[paper].live ? live : dead)[citations[paper].count];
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

}  // namespace netfit::data
