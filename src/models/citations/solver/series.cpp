#include "models/citations/solver/series.hpp"

#include <array>

#include "graph/with_vectors.hpp"

namespace netfit::models {
namespace {

/// Twice what a stretch can need.
constexpr std::size_t most_series_terms = 512;
constexpr std::size_t terms_between_checks = 4;
constexpr double negligible_term = 2e-14;

constexpr auto inverse_of_two_more = [] {
  std::array<double, most_series_terms> inverses{};
  for (std::size_t j = 0; j < inverses.size(); ++j) inverses[j] = 1 / static_cast<double>(j + 2);
  return inverses;
}();

}  // namespace

[[gnu::always_inline]] inline void Series::start_steps(const Rates& rates) {
  const double bend = 2 * rates.slope;
  const Lanes last = first_ + width_ - 1;
  const Lanes rise = rates.base + bend * last;
  base_ = rates.base, slope_ = rates.slope;
  if (!steps_) steps_ = std::make_unique_for_overwrite<Step[]>(most_series_terms);
  known_steps_ = 0;
  least_p_ = (rates.base + rates.slope * first_) * (first_ + 1);
  p_ = (rates.base + rates.slope * (last - 1)) * last, p_step_ = bend - rise;
  a_step_ = rise - (2 * bend + 1);
  b_ = Lanes{}, b_step_ = b_ + (1 + bend);
}

[[gnu::always_inline]] inline void Series::add_steps() {
  const double bend = 2 * slope_;
  const Lanes least_p = least_p_;
  Lanes p = p_, p_step = p_step_, a_step = a_step_, b = b_, b_step = b_step_;
  Lanes left = width_ - static_cast<double>(known_steps_);
#pragma GCC unroll 4
  for (std::size_t count = 0; count < terms_between_checks; ++count) {
    const std::size_t j = known_steps_ + count;
    left -= 1;
    const Lanes factor = left * inverse_of_two_more[j];
    // Past its stretch's start a lane's terms are zero, but p could be too.
    const Lanes scale = factor / (p > least_p ? p : least_p);
    steps_[j] = {factor, scale, scale * b, a_step};
    p += p_step, p_step += bend;
    a_step -= 2 * bend;
    b += b_step, b_step += bend;
  }
  p_ = p, p_step_ = p_step, a_step_ = a_step, b_ = b, b_step_ = b_step;
  known_steps_ += terms_between_checks;
}

/// Out of line, so that the sums stay in registers.
[[gnu::noinline, gnu::cold]] void Series::add_unexpected_steps() { add_steps(); }

[[gnu::always_inline]] inline void Series::start(const Rates& rates, Sums& sums) {
  if (rates.base != base_ || rates.slope != slope_) {
    start_steps(rates);
    while (known_steps_ < used_steps_) add_steps();
  }
  const Lanes last = first_ + width_ - 1;
  sums = {rates.base + 2 * rates.slope * last + last + (1 + rates.death),
          width_,
          Lanes{},
          Lanes{},
          Lanes{},
          steps_.get()};
}

/// Whether more are needed.
[[gnu::always_inline]] inline bool Series::add_terms(std::size_t j, Sums& sums) {
  if (j == known_steps_) add_unexpected_steps();
  auto& [a, term, moment, terms, moments, steps] = sums;
#pragma GCC unroll 4
  for (const Step& step : std::span(steps + j, terms_between_checks)) {
    const Lanes next = step.scale * a * term - step.scaled_b * moment;
    moment = step.factor * term;
    terms += term;
    moments += moment;
    term = next;
    a += step.a_step;
  }
  const auto counts = term > negligible_term * terms;
  const auto either =
      __builtin_shufflevector(counts, counts, 0, 1) | __builtin_shufflevector(counts, counts, 2, 3);
  if ((either[0] | either[1]) != 0) return true;
  used_steps_ = j + terms_between_checks;
  return false;
}

[[gnu::always_inline]] inline void Series::finish(const Rates& rates, const Sums& sums) {
  const Lanes last = first_ + width_ - 1;
  live = (first_ + 1) * sums.terms + sums.moments;
  dead = rates.death * sums.terms;
  passed = (rates.base + rates.slope * last) * (last + 1);
  const Lanes unit = 1 / (live + dead + passed);
  live *= unit, dead *= unit, passed *= unit;
}

template <std::size_t count>
[[gnu::always_inline]] inline void Series::sum_by_turns(const Rates& rates, std::span<Series> all) {
  if constexpr (count > 1) {
    if (all.size() < count) return sum_by_turns<count - 1>(rates, all);
  }
  std::array<Sums, count> sums;
  std::array<bool, count> open;
  open.fill(true);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) all[i].start(rates, sums[i]);
  bool any_open = true;
  for (std::size_t j = 0; any_open && j < most_series_terms; j += terms_between_checks) {
    any_open = false;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      open[i] = open[i] && all[i].add_terms(j, sums[i]);
      any_open |= open[i];
    }
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) all[i].finish(rates, sums[i]);
}

void Series::sum(const Rates& rates, std::span<Series> all) {
  graph::with_vectors([&] { sum_by_turns(rates, all); });
}

}  // namespace netfit::models
