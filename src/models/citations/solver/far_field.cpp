#include "models/citations/solver/far_field.hpp"

namespace netfit::models {
namespace {

/// Rounding leaves a margin of zero a little off.
constexpr double least_finite_margin = 1e-10;

/// k L_k / R_k, the live papers per unit of ln k.
double live_density(const OwnRates& rates, double k) {
  return k / (1 + citation_rate(rates, k) + death_rate(rates, k));
}

}  // namespace

/// By Aitken's rule, which is exact for a figure that nears its limit as a power of k.
FarField::Margin FarField::extrapolated(const auto& figure) const {
  const double near = std::cbrt(k);
  const double first = figure(near), second = figure(near * near), third = figure(k);
  const double ratio = (third - second) / (second - first);
  const bool converging = ratio > 0 && ratio < 0.95 && std::abs(third - second) > 1e-13;
  return {third, converging ? third + (third - second) * ratio / (1 - ratio) : third};
}

FarField::FarField(const OwnRates& rates) : rates_(rates) {
  for (const double candidate : {1e15, 1e30, 1e60, 1e100}) {
    if (!std::isnan(decay_at(rates, candidate))) k = candidate;
  }
  if (std::isinf(k)) return;
  const auto fall = [&](double at) { return at * decay_at(rates, at); };
  const auto margin_of = [&](bool dead, double power_of_k) {
    return extrapolated([&](double at) {
      const double dying = dead ? death_rate(rates, at / 2) / death_rate(rates, at) : 1;
      const double ratio = dying * live_density(rates, at / 2) / live_density(rates, at);
      // A death rate of zero leaves nothing to sum.
      return std::isnan(ratio) ? infinity : fall(at) + std::log2(ratio) - power_of_k;
    });
  };
  reached_ = extrapolated(fall);
  dead_ = margin_of(true, 0);
  live_citations_ = margin_of(false, 1);
  dead_citations_ = margin_of(true, 1);
  // Where R_k stops falling, some papers are cited without end and never die.
  if (reached_.limit < 1e-6) live_citations_.limit = 0;
  for (const Margin margin : {live_citations_, dead_citations_}) {
    if (margin.limit > least_finite_margin) least_margin_ = std::min(least_margin_, margin.limit);
  }
}

bool FarField::is_negligible(Front front, const PaperSums& sums, double share) const {
  const double least = sums.dead > 0 ? std::min(sums.live, sums.dead) : sums.live;
  return front.reached * (front.k + citation_rate(rates_, front.k)) <=
         share * least_margin_ * least;
}

void FarField::mark_truncated(Front front, PaperSums& sums) const {
  constexpr double accuracy = 1e-9;
  const double lost = front.reached * (front.k + citation_rate(rates_, front.k)) / least_margin_;
  if (lost > accuracy * sums.live_citations) sums.live_citations = not_a_number;
  if (lost * std::min(1.0, death_rate(rates_, front.k)) > accuracy * sums.dead_citations) {
    sums.dead_citations = not_a_number;
  }
  if (front.reached > accuracy * sums.live) sums.live = not_a_number;
}

/// NaN if the margin is still drifting, and the rest is large enough for that to matter.
double FarField::citations_beyond(double term, Margin margin, double sum) const {
  if (term == 0 || std::isinf(margin.here)) return 0;
  const double rest = term / margin.here;
  return std::abs(rest - term / margin.limit) <= 1e-9 * (sum + rest) ? rest : not_a_number;
}

void FarField::complete(Front front, PaperSums& sums) const {
  if (front.k >= k && front.reached > 0) {
    const double live = front.reached * live_density(rates_, k);
    const double dead = live * death_rate(rates_, k);
    const double dying =
        dead_.here > 0 ? std::min(dead / dead_.here, front.reached) : front.reached;
    sums.add({front.reached - dying, dying,
              citations_beyond(k * live, live_citations_, sums.live_citations),
              citations_beyond(k * dead, dead_citations_, sums.dead_citations)},
             1);
  }
  if (live_citations_.limit <= least_finite_margin) sums.live_citations = infinity;
  if (dead_citations_.limit <= least_finite_margin) sums.dead_citations = infinity;
}

}  // namespace netfit::models
