// With gamma = 1 the recursion needs no division. R_(k+1) / R_k = p / q and D_k = R_k b / q, where
// p = citation (k + 1) and q = p + k + 1 + b are quadratics that differences step along. Over a run
// of terms, numerators and their common denominator are kept apart, and the live papers are those
// that neither pass nor die. A stretch of k is cut into eight runs, which fill the vector lanes;
// every lane does the same operations on any processor.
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
constexpr std::int64_t first_stretched_k = 10;

using Tag = hn::CappedTag<double, pairs_of_runs>;
using Vector = hn::Vec<Tag>;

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

HWY_INLINE void add_stretch(const Rates& rates, std::int64_t width, Front& front, PaperSums& sums) {
  const Tag d;
  const std::int64_t length = width / runs_in_stretch;
  const Vector spare = hn::Set(d, static_cast<double>(width % runs_in_stretch));
  const double scale = 1 / ((citation_rate(rates, front.k) + 1) * (front.k + 1) + rates.death);
  const auto runs_at = [&](Vector run) HWY_ATTR {
    const Vector before = hn::Mul(run, hn::Set(d, static_cast<double>(length)));
    return Runs(rates, hn::Add(hn::Set(d, front.k), hn::Add(before, hn::Min(run, spare))), scale);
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
  if (front.reached < least_share) front.reached = 0;
  front.k += static_cast<double>(width);
}

void sum_bins(const Rates& rates, std::span<const std::int64_t> bounds, BinnedPapers& out) {
  Front front;
  std::int64_t k = 0;
  for (std::size_t bin = 0; bin < out.live.size() && front.reached > 0; ++bin) {
    const std::int64_t end = bounds[bin + 1];
    PaperSums sums;
    for (; k < std::min(end, first_stretched_k); ++k) add_term(rates, front, sums);
    while (k < end && front.reached > 0) {
      const std::int64_t width = std::min({end - k, k, longest_stretch});
      add_stretch(rates, width, front, sums);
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
