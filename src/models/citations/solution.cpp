#include "models/citations/solution.hpp"

#include <algorithm>
#include <numeric>

#include "core/numbers.hpp"
#include "models/citations/solver/head.hpp"
#include "models/citations/solver/panel.hpp"
#include "models/citations/solver/stretch.hpp"
#include "models/citations/solver/tail.hpp"

namespace netfit::models {
namespace {

double mean_over(double citations, double papers) {
  return papers > 0 ? citations / papers : not_a_number;
}

void clear_bins(BinnedPapers& papers, Bounds bounds) {
  const std::size_t bins = bounds.empty() ? 0 : bounds.size() - 1;
  // Several times as quick as assign().
  for (Numbers* shares : {&papers.live, &papers.dead}) {
    shares->resize(bins);
    std::ranges::fill(*shares, 0);
  }
}

}  // namespace

Moments moments_of(const PaperSums& uncited, const PaperSums& cited) {
  const double live = uncited.live + cited.live;
  const double dead = uncited.dead + cited.dead;
  const double all = live + dead;
  return {live / all,
          mean_over(cited.live_citations, live),
          mean_over(cited.dead_citations, dead),
          (cited.live_citations + cited.dead_citations) / all,
          cited.live / all,
          mean_over(cited.live_citations, cited.live),
          mean_over(cited.dead_citations, dead + uncited.live)};
}

void solve_bins(const Rates& rates, Bounds bounds, BinnedPapers& out) {
  clear_bins(out, bounds);
  if (out.live.empty()) return;
  if (rates.gamma == 1) {
    sum_stretches(rates, bounds, out);
    return;
  }
  Front front;
  PaperSums uncited;
  add_term(rates, front, uncited);
  out.live[0] = uncited.live;
  out.dead[0] = uncited.dead;

  Head head(rates, front.reached);
  std::size_t bin = 0;
  for (; bin < out.live.size(); ++bin) {
    head.add_papers(std::min(bounds[bin + 1], Head::end), out.live[bin], out.dead[bin]);
    if (bounds[bin + 1] > Head::end) break;
  }
  front = head.front();
  TailSummer summer(rates);
  for (; bin < out.live.size() && front.reached > 0; ++bin) {
    const auto end = static_cast<double>(bounds[bin + 1]);
    PaperSums sums;
    while (front.k < end && front.reached > 0) summer.add_span(front, end, sums);
    out.live[bin] += sums.live;
    out.dead[bin] += sums.dead;
  }
}

Moments solve_moments(const Rates& rates) {
  Front front;
  PaperSums uncited;
  add_term(rates, front, uncited);
  return moments_of(uncited, sum_cited_papers(rates, front.reached));
}

Moments solve_bins_and_moments(const Rates& rates, Bounds bounds, BinnedPapers& out) {
  if (rates.gamma != 1 || bounds.size() < 2 || bounds[1] != 1) {
    solve_bins(rates, bounds, out);
    return solve_moments(rates);
  }
  clear_bins(out, bounds);
  const Front front = sum_stretches(rates, bounds, out);
  const auto cited =
      complete_cited_papers(rates, std::accumulate(out.live.begin() + 1, out.live.end(), 0.0),
                            std::accumulate(out.dead.begin() + 1, out.dead.end(), 0.0), front);
  return cited ? moments_of({out.live[0], out.dead[0]}, *cited) : solve_moments(rates);
}

}  // namespace netfit::models
