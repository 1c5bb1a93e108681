// With gamma = 1 the recursion needs no division. R_(k+1) / R_k = p / q and D_k = R_k b / q, where
// p = citation (k + 1) and q = p + k + 1 + b are quadratics that differences step along. Over a run
// of terms, numerators and their common denominator are kept apart, and the live papers are those
// that neither pass nor die. A stretch of k is cut into eight runs, which fill the vector lanes;
// every lane does the same operations on any processor.
//
// The recursion is also the implicit midpoint rule, with steps of 1, for a differential equation in
// k. What that rule gives is a smooth function of the square of its step. So a wide stretch is
// crossed in a few long steps, of eight different lengths, and the results are extrapolated to 1.
#include "models/solver/stretch.hpp"

#include <algorithm>
#include <array>

#include "graph/observables.hpp"

// Four lanes are all that it uses.
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_SCALAR | HWY_EMU128 | HWY_BASELINE_TARGETS))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/solver/stretch.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace netfit::models::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t pairs_of_runs = 4;
constexpr std::int64_t runs_in_stretch = 2 * pairs_of_runs;
/// A stretch is also no longer than its first k. Then q varies too little to overflow a product.
constexpr std::int64_t longest_stretch = 1024;
/// Fewer terms than this are quicker one by one.
constexpr std::int64_t shortest_stretch = 12;

using Tag = hn::CappedTag<double, pairs_of_runs>;
using Vector = hn::Vec<Tag>;

struct Stretch {
  std::int64_t width;
  double scale;  ///< 1 / q at its first k
};

/// Shares of the papers that reach the start of a run.
struct RunShares {
  Vector live, dead, passed;
};

/// One run in each lane. p and q are multiplied by `scale`, which keeps them near one.
class Runs {
 public:
  Runs(const Rates& rates, Vector k, double scale)
      : scale_(hn::Set(Tag(), scale)),
        bend_(hn::Set(Tag(), 2 * rates.slope * scale)),
        death_(hn::Set(Tag(), rates.death * scale)) {
    const Vector next = hn::Add(k, hn::Set(Tag(), 1));
    const Vector base = hn::Set(Tag(), rates.base * scale);
    p_ = hn::Mul(hn::Add(base, hn::Mul(hn::Set(Tag(), rates.slope * scale), k)), next);
    p_step_ = hn::Add(base, hn::Mul(bend_, next));
    q_less_p_ = hn::Add(hn::Mul(scale_, next), death_);
  }

  void add_term() {
    const Vector q = hn::Add(p_, q_less_p_);
    dying_ = hn::Add(hn::Mul(dying_, q), passing_);
    passing_ = hn::Mul(passing_, p_);
    denominator_ = hn::Mul(denominator_, q);
    p_ = hn::Add(p_, p_step_);
    p_step_ = hn::Add(p_step_, bend_);
    q_less_p_ = hn::Add(q_less_p_, scale_);
  }

  /// Ends the runs, after one more term in the lanes that are `longer`.
  RunShares finish(hn::Mask<Tag> longer) const {
    Runs further = *this;
    further.add_term();
    const Vector whole = hn::IfThenElse(longer, further.denominator_, denominator_);
    const Vector passed = hn::IfThenElse(longer, further.passing_, passing_);
    const Vector dead = hn::Mul(death_, hn::IfThenElse(longer, further.dying_, dying_));
    const Vector unit = hn::Div(hn::Set(Tag(), 1), whole);
    return {hn::Mul(hn::Sub(hn::Sub(whole, passed), dead), unit), hn::Mul(dead, unit),
            hn::Mul(passed, unit)};
  }

 private:
  Vector scale_, bend_, death_, p_, p_step_, q_less_p_;
  Vector passing_ = hn::Set(Tag(), 1), denominator_ = passing_, dying_ = hn::Zero(Tag());
};

HWY_INLINE void add_by_terms(const Rates& rates, Stretch stretch, Front& front, PaperSums& sums) {
  const Tag d;
  const std::int64_t width = stretch.width;
  const std::int64_t length = width / runs_in_stretch;
  const Vector spare = hn::Set(d, static_cast<double>(width % runs_in_stretch));
  const auto runs_at = [&](Vector run) HWY_ATTR {
    const Vector before = hn::Mul(run, hn::Set(d, static_cast<double>(length)));
    return Runs(rates, hn::Add(hn::Set(d, front.k), hn::Add(before, hn::Min(run, spare))),
                stretch.scale);
  };
  std::array<double, pairs_of_runs> live{}, dead{}, passed{};
  for (std::size_t pair = 0; pair < pairs_of_runs; pair += hn::Lanes(d)) {
    const Vector even = hn::Mul(hn::Iota(d, static_cast<double>(pair)), hn::Set(d, 2));
    const Vector odd = hn::Add(even, hn::Set(d, 1));
    // Two at a time, since each term waits for the one before.
    Runs even_runs = runs_at(even), odd_runs = runs_at(odd);
    for (std::int64_t term = 0; term < length; ++term) {
      even_runs.add_term();
      odd_runs.add_term();
    }
    const RunShares first = even_runs.finish(hn::Lt(even, spare));
    const RunShares second = odd_runs.finish(hn::Lt(odd, spare));
    hn::StoreU(hn::Add(first.live, hn::Mul(first.passed, second.live)), d, &live[pair]);
    hn::StoreU(hn::Add(first.dead, hn::Mul(first.passed, second.dead)), d, &dead[pair]);
    hn::StoreU(hn::Mul(first.passed, second.passed), d, &passed[pair]);
  }
  for (std::size_t pair = 0; pair < pairs_of_runs; ++pair) {
    sums.live += front.reached * live[pair];
    sums.dead += front.reached * dead[pair];
    front.reached *= passed[pair];
  }
}

/// One crossing of a stretch in each lane, in `steps` equal steps.
class Crossings {
 public:
  Crossings(const Rates& rates, double first_k, Stretch stretch, Vector steps)
      : steps_left_(steps),
        step_(hn::Div(hn::Set(Tag(), static_cast<double>(stretch.width)), steps)),
        k_(hn::Add(hn::Set(Tag(), first_k - 0.5), hn::Mul(step_, hn::Set(Tag(), 0.5)))),
        base_(hn::Set(Tag(), rates.base * stretch.scale)),
        slope_(hn::Set(Tag(), rates.slope * stretch.scale)),
        death_(hn::Set(Tag(), rates.death)),
        scale_(stretch.scale) {}

  /// A lane that has arrived takes steps of no length.
  void add_step() {
    const Vector one = hn::Set(Tag(), 1);
    const Vector step = hn::IfThenElseZero(hn::Ge(steps_left_, one), step_);
    const Vector next = hn::Add(k_, one);
    const Vector half_gap = hn::Mul(hn::Add(next, death_), hn::Set(Tag(), scale_ / 2));
    const Vector middle = hn::Add(hn::Mul(hn::Add(base_, hn::Mul(slope_, k_)), next), half_gap);
    const Vector q = hn::Add(middle, hn::Mul(step, half_gap));
    const Vector staying = hn::Mul(passing_, step);
    living_ = hn::Add(hn::Mul(living_, q), hn::Mul(staying, next));
    dying_ = hn::Add(hn::Mul(dying_, q), staying);
    passing_ = hn::Mul(passing_, hn::Sub(middle, hn::Mul(step, half_gap)));
    denominator_ = hn::Mul(denominator_, q);
    k_ = hn::Add(k_, step);
    steps_left_ = hn::Sub(steps_left_, one);
  }

  /// The shares times their weight in the barycentric formula, and that weight.
  RunShares finish(Vector coefficient, Vector& weight) const {
    const Vector distance = hn::Sub(hn::Mul(step_, step_), hn::Set(Tag(), 1));
    const Vector unit = hn::Div(coefficient, hn::Mul(distance, denominator_));
    const Vector scaled = hn::Mul(unit, hn::Set(Tag(), scale_));
    weight = hn::Mul(unit, denominator_);
    return {hn::Mul(living_, scaled), hn::Mul(hn::Mul(dying_, death_), scaled),
            hn::Mul(passing_, unit)};
  }

 private:
  Vector steps_left_, step_, k_, base_, slope_, death_;
  Vector passing_ = hn::Set(Tag(), 1), denominator_ = passing_;
  Vector living_ = hn::Zero(Tag()), dying_ = living_;
  double scale_;
};

/// Barycentric coefficients for the nodes 1 / n^2, n = 1 to 8: (-1)^n n^14 C(16, 8 - n).
constexpr std::array<double, 2 * pairs_of_runs> crossing_coefficients{-11440.0,
                                                                      8008.0 * 16384,
                                                                      -4368.0 * 4782969,
                                                                      1820.0 * 268435456,
                                                                      -560.0 * 6103515625,
                                                                      120.0 * 78364164096,
                                                                      -16.0 * 678223072849,
                                                                      4398046511104.0};

/// Crosses the stretch in 1 to 8 times `least_steps`.
HWY_INLINE void add_by_crossings(const Rates& rates, Stretch stretch, std::int64_t least_steps,
                                 Front& front, PaperSums& sums) {
  const Tag d;
  std::array<double, pairs_of_runs> live{}, dead{}, passed{}, weights{};
  for (std::size_t lane = 0; lane < pairs_of_runs; lane += hn::Lanes(d)) {
    const auto cross = [&](std::size_t first, Vector& weight) HWY_ATTR {
      const Vector steps = hn::Mul(hn::Iota(d, static_cast<double>(first + 1)),
                                   hn::Set(d, static_cast<double>(least_steps)));
      Crossings crossings(rates, front.k, stretch, steps);
      // As many at every vector width, since even a step of no length rounds.
      const auto most = static_cast<std::int64_t>(first - lane + pairs_of_runs) * least_steps;
      for (std::int64_t step = 0; step < most; ++step) crossings.add_step();
      return crossings.finish(hn::LoadU(d, &crossing_coefficients[first]), weight);
    };
    Vector coarse_weight = hn::Zero(d), fine_weight = coarse_weight;
    const RunShares coarse = cross(lane, coarse_weight);
    const RunShares fine = cross(lane + pairs_of_runs, fine_weight);
    hn::StoreU(hn::Add(coarse.live, fine.live), d, &live[lane]);
    hn::StoreU(hn::Add(coarse.dead, fine.dead), d, &dead[lane]);
    hn::StoreU(hn::Add(coarse.passed, fine.passed), d, &passed[lane]);
    hn::StoreU(hn::Add(coarse_weight, fine_weight), d, &weights[lane]);
  }
  const auto sum = [](const auto& lanes) { return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]); };
  const double unit = 1 / sum(weights);
  sums.live += front.reached * (sum(live) * unit);
  sums.dead += front.reached * (sum(dead) * unit);
  front.reached *= sum(passed) * unit;
}

HWY_INLINE void add_stretch(const Rates& rates, std::int64_t width, Front& front, PaperSums& sums) {
  /// With these, extrapolation is as exact as rounding allows, and quicker than the terms.
  constexpr double most_decay_in_step = 1, most_growth_in_step = 0.6;
  constexpr std::int64_t most_least_steps = 6, least_terms_in_step = 100;
  const double scale = 1 / ((citation_rate(rates, front.k) + 1) * (front.k + 1) + rates.death);
  const double decay = static_cast<double>(width) * (front.k + 1 + rates.death) * scale;
  const bool long_for_k = static_cast<double>(width) > most_growth_in_step * front.k;
  const double steps = std::max(decay / most_decay_in_step, long_for_k ? 1.0 : 0.0);
  const auto least_steps = 1 + static_cast<std::int64_t>(steps);
  if (width >= least_terms_in_step && least_steps <= most_least_steps &&
      least_steps * least_terms_in_step <= width) {
    add_by_crossings(rates, {width, scale}, least_steps, front, sums);
  } else {
    add_by_terms(rates, {width, scale}, front, sums);
  }
  if (front.reached < least_share) front.reached = 0;
  front.k += static_cast<double>(width);
}

HWY_INLINE void add_singly(const Rates& rates, std::int64_t width, Front& front, PaperSums& sums) {
  double dying = 0;
  for (std::int64_t term = 0; term < width && front.reached >= least_share; ++term) {
    const double next = front.k + 1;
    const double p = citation_rate(rates, front.k) * next;
    const double unit = 1 / (p + (next + rates.death));
    const double share = front.reached * unit;
    sums.live += share * next;
    dying += share;
    front = {next, front.reached * (p * unit)};
  }
  sums.dead += rates.death * dying;
  if (front.reached < least_share) front.reached = 0;
}

void sum_bins(const Rates& rates, std::span<const std::int64_t> bounds, BinnedPapers& out) {
  Front front;
  std::int64_t k = 0;
  for (std::size_t bin = 0; bin < out.live.size() && front.reached > 0; ++bin) {
    const std::int64_t end = bounds[bin + 1];
    PaperSums sums;
    while (k < end && front.reached > 0) {
      const std::int64_t width =
          std::min(end - k, std::clamp(k, shortest_stretch - 1, longest_stretch));
      if (width < shortest_stretch) {
        add_singly(rates, width, front, sums);
      } else {
        add_stretch(rates, width, front, sums);
      }
      k += width;
    }
    out.live[bin] = sums.live;
    out.dead[bin] = sums.dead;
  }
}

}  // namespace netfit::models::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace netfit::models {

void sum_stretches(const Rates& rates, std::span<const std::int64_t> bounds, BinnedPapers& out) {
#if HWY_TARGETS & HWY_AVX2
  if (graph::vector_path().starts_with("AVX")) return N_AVX2::sum_bins(rates, bounds, out);
#endif
  HWY_STATIC_DISPATCH(sum_bins)(rates, bounds, out);
}

}  // namespace netfit::models
#endif
