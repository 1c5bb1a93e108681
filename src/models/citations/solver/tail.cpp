#include "models/citations/solver/tail.hpp"

#include <algorithm>
#include <optional>

#include "core/numbers.hpp"
#include "models/citations/solver/head.hpp"
#include "models/citations/solver/panel.hpp"

namespace netfit::models {
namespace {

/// Far out, k L_k falls as k^-(1 + margin / a) with this margin. Its sum is finite if that is > 0.
double live_margin(const Rates& rates) { return 1 - rates.slope; }
/// The same for k D_k.
double dead_margin(const Rates& rates) { return 1 - rates.slope + rates.slope * rates.gamma; }

/// Whether the papers beyond the front can change none of the finite sums.
bool tail_is_negligible(const Rates& rates, Front front, const PaperSums& sums) {
  constexpr double negligible = 1e-15;
  const double margin = live_margin(rates) > 0   ? live_margin(rates)
                        : dead_margin(rates) > 0 ? std::min(1.0, dead_margin(rates))
                                                 : 1;
  return front.reached * (front.k + citation_rate(rates, front.k)) <=
         negligible * margin * sums.live;
}

/// For gamma = 1, the share of the papers at k that will die. Their D_k form a 3F2 series at 1,
/// whose remainder is the continued fraction
///   b / (1 + a) / (k + A_0 - A_0 C_1 / (k + A_1 + C_1 - A_1 C_2 / (k + A_2 + C_2 - ...))).
/// It needs about 85 a k0 / k levels. Nothing if it has not converged.
std::optional<double> share_that_dies(const Rates& rates, double k, double tolerance = 2e-16) {
  constexpr int most_levels = 300;
  if (rates.death == 0) return 0;
  const double a = rates.slope;
  const double b = rates.death;
  double up = (rates.base + 1 + b) / (1 + 2 * a);
  double inverse = 1 / (k + up);
  double change = inverse;
  double sum = inverse;
  for (int level = 1; level <= most_levels; ++level) {
    const double n = level;
    const double an = a * n;
    const double even = 1 + 2 * an;
    const double shared = 1 / (even * (even + a) * (even + 2 * a));
    const double down = n * ((1 + an) * (rates.base - an - a) - a * b) * (even + 2 * a) * shared;
    const double numerator = up * down * inverse;
    up = (1 + an + a) * ((rates.base + an + 1) * (n + 1) + b) * even * shared;
    inverse = 1 / (k + up + down - numerator);
    const double earlier = change;
    change *= numerator * inverse;
    sum += change;
    if (std::abs(change) <= tolerance * sum && std::abs(change) < std::abs(earlier)) {
      return b / (1 + a) * sum;
    }
  }
  return std::nullopt;
}

/// Where to start the continued fraction, so that it and the terms before it cost about the same.
/// Infinite where it does not apply, or where 1 - (the share that dies) would lose too many digits.
double start_of_fraction(const Rates& rates) {
  constexpr double most_death = 1e5;
  constexpr double balance = 24;
  if (rates.death == 0) return 0;
  if (rates.gamma != 1 || rates.death > most_death) return infinity;
  return balance * std::sqrt((rates.base + rates.death / 16) / (1 + 8 * rates.slope));
}

/// For gamma = 1 or b = 0, the rate equations give the citations from the numbers of papers.
PaperSums sums_from(const Rates& rates, double k, double live, double dead) {
  const double dead_citations = rates.death * live - dead;
  const double live_gain = citation_rate(rates, k) * live - (dead_citations - k * dead);
  return {live, dead, k * live + live_gain / live_margin(rates), dead_citations};
}

/// The mean of 1 / (offset + step n) over a Poisson variable n.
double poisson_mean_of_inverse(double mean, double offset, double step) {
  constexpr double large_mean = 1e6;
  constexpr double negligible = 1e-40;
  if (mean > large_mean) {
    const double centre = offset + step * mean;
    return (1 + step * step * mean / (centre * centre)) / centre;
  }
  const double mode = std::floor(mean);
  double weights = 0, sum = 0;
  const auto add = [&](double n, double weight) {
    weights += weight;
    sum += weight / (offset + step * n);
  };
  for (double n = mode, weight = 1; weight > negligible; weight *= mean / ++n) add(n, weight);
  for (double n = mode, weight = 1; n > 0 && weight > negligible; --n) {
    weight *= n / mean;
    add(n - 1, weight);
  }
  return sum / weights;
}

/// So far beyond k0 that k is continuous and the citation rate is a k, the sums are integrals of
/// k^-p exp(z k^-gamma), done term by term.
PaperSums far_tail(const Rates& rates, double k) {
  const double death = death_rate(rates, k);
  const double step = rates.slope * rates.gamma;
  const auto integral = [&](double margin) {
    return margin > 0 ? poisson_mean_of_inverse(death / step, margin, step) : infinity;
  };
  return {integral(1), death * integral(1 + step), k * integral(live_margin(rates)),
          k * death * integral(dead_margin(rates))};
}

void add_tail_by_panels(const Rates& rates, Front front, PaperSums& sums) {
  constexpr double far_beyond = 1e13;
  TailSummer summer(rates);
  while (!tail_is_negligible(rates, front, sums)) {
    if (rates.slope * front.k > far_beyond * (rates.base + rates.slope + 1)) {
      sums.add(far_tail(rates, front.k), front.reached);
      return;
    }
    summer.add_span(front, infinity, sums);
  }
}

void add_tail(const Rates& rates, Front front, PaperSums& sums) {
  if (tail_is_negligible(rates, front, sums)) return;
  if (front.k >= start_of_fraction(rates)) {
    if (const auto dead = share_that_dies(rates, front.k)) {
      sums.add(sums_from(rates, front.k, 1 - *dead, *dead), front.reached);
      return;
    }
  }
  add_tail_by_panels(rates, front, sums);
}

}  // namespace

PaperSums sum_cited_papers(const Rates& rates, double cited) {
  if (rates.gamma == 0 && rates.death > 0) {
    // A constant death rate only slows the clock, and kills the same share at every k.
    const double live = 1 / (1 + rates.death), dead = rates.death * live;
    const PaperSums all = sum_cited_papers({live * rates.base, live * rates.slope}, cited);
    return {live * all.live, dead * all.live, live * all.live_citations, dead * all.live_citations};
  }
  constexpr double start_of_panels = 256;
  const double fraction_start = start_of_fraction(rates);
  const double head_end = fraction_start < Head::end ? fraction_start : start_of_panels;
  PaperSums sums;
  Head head(rates, cited);
  do {
    head.add_block(sums);
  } while (head.front().k < head_end && !tail_is_negligible(rates, head.front(), sums));
  add_tail(rates, head.front(), sums);
  if (live_margin(rates) <= 0) sums.live_citations = infinity;
  if (dead_margin(rates) <= 0 && rates.death > 0) sums.dead_citations = infinity;
  return sums;
}

std::optional<PaperSums> complete_cited_papers(const Rates& rates, double live, double dead,
                                               Front front) {
  constexpr double accuracy = 1e-15, loosest_tolerance = 1e-3, most_cancellation = 300;
  if (front.reached > accuracy * live) {
    if (front.k < start_of_fraction(rates)) return std::nullopt;
    const double tolerance = std::min(accuracy * (1 + live / front.reached), loosest_tolerance);
    const auto dying = share_that_dies(rates, front.k, tolerance);
    if (!dying) return std::nullopt;
    live += front.reached * (1 - *dying);
    dead += front.reached * *dying;
  }
  PaperSums sums = sums_from(rates, 1, live, dead);
  if (live_margin(rates) <= 0) {
    sums.live_citations = infinity;
  } else if ((citation_rate(rates, 1) + rates.death) * live >
             most_cancellation * live_margin(rates) * sums.live_citations) {
    return std::nullopt;
  }
  return sums;
}

}  // namespace netfit::models
