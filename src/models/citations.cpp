#include "models/citations.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "core/numbers.hpp"
#include "models/solver/head.hpp"
#include "models/solver/panel.hpp"
#include "models/solver/stretch.hpp"
#include "models/solver/tail.hpp"

namespace netfit::models {
namespace {

Rates solved_rates(const Model& model, Values values) {
  if (model.family != Family::citations) throw std::logic_error(model.name + " has no citations");
  return model.rules.rates(values);
}

double mean_over(double citations, double papers) {
  return papers > 0 ? citations / papers : not_a_number;
}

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

void clear_bins(BinnedPapers& papers, std::span<const std::int64_t> bounds) {
  const std::size_t bins = bounds.empty() ? 0 : bounds.size() - 1;
  papers.live.assign(bins, 0);
  papers.dead.assign(bins, 0);
}

}  // namespace

void solve_bins(const Model& model, Values values, std::span<const std::int64_t> bounds,
                BinnedPapers& out) {
  const Rates rates = solved_rates(model, values);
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
  Strider strider(rates);
  for (; bin < out.live.size() && front.reached > 0; ++bin) {
    const auto end = static_cast<double>(bounds[bin + 1]);
    PaperSums sums;
    while (front.k < end && front.reached > 0) strider.stride(front, end, sums);
    out.live[bin] += sums.live;
    out.dead[bin] += sums.dead;
  }
}

Moments solve_moments(const Model& model, Values values) {
  const Rates rates = solved_rates(model, values);
  Front front;
  PaperSums uncited;
  add_term(rates, front, uncited);
  return moments_of(uncited, sum_cited_papers(rates, front.reached));
}

Moments solve_bins_and_moments(const Model& model, Values values,
                               std::span<const std::int64_t> bounds, BinnedPapers& out) {
  const Rates rates = solved_rates(model, values);
  if (rates.gamma != 1 || bounds.size() < 2 || bounds[1] != 1) {
    solve_bins(model, values, bounds, out);
    return solve_moments(model, values);
  }
  clear_bins(out, bounds);
  const Front front = sum_stretches(rates, bounds, out);
  const auto cited =
      complete_cited_papers(rates, std::accumulate(out.live.begin() + 1, out.live.end(), 0.0),
                            std::accumulate(out.dead.begin() + 1, out.dead.end(), 0.0), front);
  return cited ? moments_of({out.live[0], out.dead[0]}, *cited) : solve_moments(model, values);
}

Moments Census::moments() const {
  PaperSums uncited, cited;
  for (std::size_t k = 0; k < live.size(); ++k) {
    const auto live_papers = static_cast<double>(live[k]);
    const auto dead_papers = static_cast<double>(dead[k]);
    const auto citations = static_cast<double>(k);
    (k == 0 ? uncited : cited)
        .add({live_papers, dead_papers, citations * live_papers, citations * dead_papers}, 1);
  }
  return moments_of(uncited, cited);
}

BinnedPapers Census::binned(std::span<const std::int64_t> bounds) const {
  BinnedPapers papers;
  clear_bins(papers, bounds);
  double all = 0;
  std::size_t bin = 0;
  for (std::int64_t k = 0; k < std::ssize(live); ++k) {
    all += static_cast<double>(live[k] + dead[k]);
    while (bin < papers.live.size() && bounds[bin + 1] <= k) ++bin;
    if (bin == papers.live.size()) continue;
    papers.live[bin] += static_cast<double>(live[k]);
    papers.dead[bin] += static_cast<double>(dead[k]);
  }
  for (double& share : papers.live) share /= all;
  for (double& share : papers.dead) share /= all;
  return papers;
}

}  // namespace netfit::models
