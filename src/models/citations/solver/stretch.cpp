// With gamma = 1, a stretch of any width is summed in a few dozen terms.
//
// Let p_k = citation (k + 1), q_k = p_k + k + 1 + b and u_k = R_k / q_k. Then L_k = (k + 1) u_k,
// D_k = b u_k and q_k u_k = p_(k-1) u_(k-1). Newton's series gives u over a stretch of n terms from
// its backward differences d_j at the last one, K, and sums it as C(n, j + 1) d_j. Since p and q
// are quadratics, Leibniz's rule gives
//   p_(K-j-1) d_(j+1) = A_j d_j - B_j d_(j-1),   where with k = K - j
//   A_j = (j + 1) (a k0 + 2 a k) + k + 1 + b   and   B_j = j (1 + a (j + 1)).
// Every d_j is positive, so the sums lose no digits, and their terms end up falling as (n / K)^j.
#include "models/citations/solver/stretch.hpp"

#include <algorithm>
#include <array>

#include "graph/observables.hpp"

namespace netfit::models {
namespace stretch {
namespace {

/// Four stretches at a time on any processor, so the bits do not depend on the vector width.
constexpr std::size_t lanes = 4;
using Lanes [[gnu::vector_size(lanes * sizeof(double))]] = double;

/// Up to here, terms are quicker one by one.
constexpr std::int64_t first_k = 10;
/// A stretch is no wider than its first k, and R falls over it by at most this power of e.
constexpr double most_decay = 64;
/// Twice what such a stretch can need.
constexpr std::size_t most_terms = 512;
constexpr std::size_t terms_between_checks = 4;
constexpr double negligible_term = 2e-14;

constexpr auto inverse_of_two_more = [] {
  std::array<double, most_terms> inverses{};
  for (std::size_t j = 0; j < most_terms; ++j) inverses[j] = 1 / static_cast<double>(j + 2);
  return inverses;
}();

/// Shares of the papers that reach the start of each stretch.
struct Shares {
  Lanes live, dead, passed;
};

[[gnu::always_inline]] inline Shares sum_series(const Rates& rates, const Lanes& first,
                                                const Lanes& width) {
  const double bend = 2 * rates.slope;
  const Lanes last = first + width - 1;
  const Lanes least_p = (rates.base + rates.slope * first) * (first + 1);
  const Lanes rise = rates.base + bend * last;
  // Quadratics in j, stepped along by their differences.
  Lanes p = (rates.base + rates.slope * (last - 1)) * last, p_step = bend - rise;
  Lanes a = rise + last + (1 + rates.death), a_step = rise - (2 * bend + 1);
  Lanes b{}, b_step = b + (1 + bend);
  // With u_K = 1, `term` is C(n, j + 1) d_j and `moment` is C(n, j + 2) d_j.
  Lanes term = width, moment{}, terms{}, moments{}, left = width;
  for (std::size_t j = 0; j < most_terms;) {
#pragma GCC unroll 4
    for (std::size_t step = 0; step < terms_between_checks; ++step, ++j) {
      left -= 1;
      const Lanes factor = left * inverse_of_two_more[j];
      // Past its stretch's start a lane's terms are zero, but p could be too.
      const Lanes scale = factor / (p > least_p ? p : least_p);
      const Lanes next = scale * a * term - scale * b * moment;
      moment = factor * term;
      terms += term;
      moments += moment;
      term = next;
      p += p_step, p_step += bend;
      a += a_step, a_step -= 2 * bend;
      b += b_step, b_step += bend;
    }
    const auto counts = term > negligible_term * terms;
    if ((counts[0] | counts[1] | counts[2] | counts[3]) == 0) break;
  }
  const Lanes live = (first + 1) * terms + moments;
  const Lanes dead = rates.death * terms;
  const Lanes passed = (rates.base + rates.slope * last) * (last + 1);
  const Lanes unit = 1 / (live + dead + passed);
  return {live * unit, dead * unit, passed * unit};
}

Shares sum_series_portably(const Rates& rates, const Lanes& first, const Lanes& width) {
  return sum_series(rates, first, width);
}

#ifdef __x86_64__
[[gnu::target("avx2")]] Shares sum_series_by_avx2(const Rates& rates, const Lanes& first,
                                                  const Lanes& width) {
  return sum_series(rates, first, width);
}
#endif

auto chosen_series() {
#ifdef __x86_64__
  if (graph::vector_path().starts_with("AVX")) return sum_series_by_avx2;
#endif
  return sum_series_portably;
}

std::int64_t width_from(const Rates& rates, std::int64_t k, std::int64_t end) {
  const std::int64_t width = std::min(end - k, k);
  const auto at = static_cast<double>(k);
  const double passing = most_decay * citation_rate(rates, at) * (at + 1);
  const double staying = at + 1 + rates.death;
  if (static_cast<double>(width) * staying <= passing) return width;
  return std::max<std::int64_t>(1, static_cast<std::int64_t>(passing / staying));
}

}  // namespace
}  // namespace stretch

Front sum_stretches(const Rates& rates, std::span<const std::int64_t> bounds, BinnedPapers& out) {
  const std::int64_t end = bounds.back();
  std::size_t bin = 0;
  std::int64_t k = 0;
  double reached = 1;
  for (; k < std::min(end, stretch::first_k) && reached >= least_share; ++k) {
    while (bounds[bin + 1] <= k) ++bin;
    const auto next = static_cast<double>(k + 1);
    const double p = citation_rate(rates, next - 1) * next;
    const double unit = 1 / (p + (next + rates.death));
    out.live[bin] += reached * unit * next;
    out.dead[bin] += reached * unit * rates.death;
    reached *= p * unit;
  }
  const auto sum_series = stretch::chosen_series();
  while (k < end && reached >= least_share) {
    stretch::Lanes first = stretch::Lanes{} + stretch::first_k, width = stretch::Lanes{} + 1;
    std::array<std::size_t, stretch::lanes> bins{};
    std::size_t used = 0;
    for (; used < stretch::lanes && k < end; ++used) {
      while (bounds[bin + 1] <= k) ++bin;
      const std::int64_t terms = stretch::width_from(rates, k, bounds[bin + 1]);
      bins[used] = bin;
      first[used] = static_cast<double>(k);
      width[used] = static_cast<double>(terms);
      k += terms;
    }
    const stretch::Shares shares = sum_series(rates, first, width);
    for (std::size_t lane = 0; lane < used && reached >= least_share; ++lane) {
      out.live[bins[lane]] += reached * shares.live[lane];
      out.dead[bins[lane]] += reached * shares.dead[lane];
      reached *= shares.passed[lane];
    }
  }
  return {static_cast<double>(end), reached < least_share ? 0 : reached};
}

}  // namespace netfit::models
