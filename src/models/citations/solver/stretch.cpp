// With gamma = 1, the bins are cut into stretches that a short series sums; see series.hpp.
#include "models/citations/solver/stretch.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "models/citations/solver/series.hpp"

namespace netfit::models {
namespace stretch {
namespace {

/// Up to here, terms are quicker one by one.
constexpr std::int64_t first_k = 10;
/// A stretch is no wider than its first k, and R falls over it by at most this power of e.
constexpr double most_decay = 64;

/// These two bound a width.
double passing_at(const Rates& rates, double k) {
  return most_decay * citation_rate(rates, k) * (k + 1);
}
double staying_at(const Rates& rates, double k) { return k + 1 + rates.death; }

/// Some stretches in a row, with their series. Most points cut the bins as the last one did.
class Stretches {
 public:
  /// From `k` on.
  void cut(const Rates& rates, std::span<const std::int64_t> bounds, std::int64_t k) {
    if (k == from_ && !narrowed_ && std::ranges::equal(bounds, bounds_) && suit(rates)) return;
    bounds_.assign(bounds.begin(), bounds.end());
    from_ = end_ = k;
    narrowed_ = false;
    std::size_t bin = 0;
    for (used_ = 0; used_ < bins_.size() && end_ < bounds.back(); ++used_) {
      while (bounds[bin + 1] <= end_) ++bin;
      bins_[used_] = bin;
      const std::int64_t width = width_within(rates, bounds[bin + 1]);
      set(used_, std::exchange(end_, end_ + width), width);
    }
    for (std::size_t spare = used_; spare % Series::lanes != 0; ++spare) set(spare, first_k, 1);
  }

  /// Returns how far that goes.
  std::int64_t add_to(const Rates& rates, double& reached, BinnedPapers& out) {
    Series::sum(rates, std::span(series_).first((used_ - 1) / Series::lanes + 1));
    double share = reached;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < bins_.size(); ++i) {
      if (i == used_ || share < least_share) break;
      const Series& series = series_[i / Series::lanes];
      out.live[bins_[i]] += share * series.live[i % Series::lanes];
      out.dead[bins_[i]] += share * series.dead[i % Series::lanes];
      share *= series.passed[i % Series::lanes];
    }
    reached = share;
    return end_;
  }

 private:
  void set(std::size_t i, std::int64_t first, std::int64_t width) {
    series_[i / Series::lanes].set(i % Series::lanes, static_cast<double>(first),
                                   static_cast<double>(width));
  }

  std::int64_t width_within(const Rates& rates, std::int64_t bound) {
    const std::int64_t width = std::min(bound - end_, end_);
    const double passing = passing_at(rates, static_cast<double>(end_)),
                 staying = staying_at(rates, static_cast<double>(end_));
    if (static_cast<double>(width) * staying <= passing) return width;
    narrowed_ = true;
    return std::max<std::int64_t>(1, static_cast<std::int64_t>(passing / staying));
  }

  /// Whether the rates allow any stretch from `from_` to `end_`. Both sides are linear in k.
  bool suit(const Rates& rates) const {
    const auto allow = [&](double k) {
      return staying_at(rates, k) <= most_decay * citation_rate(rates, k);
    };
    return allow(static_cast<double>(from_)) && allow(static_cast<double>(end_));
  }

  std::array<Series, Series::most_at_once> series_;
  std::array<std::size_t, Series::most_at_once * Series::lanes> bins_{};
  std::vector<std::int64_t> bounds_;
  std::size_t used_ = 0;
  std::int64_t from_ = -1, end_ = 0;
  bool narrowed_ = false;  ///< by the rates, and not only by the bins
};

}  // namespace
}  // namespace stretch

Front sum_stretches(const Rates& given, std::span<const std::int64_t> bounds, BinnedPapers& out) {
  const Rates rates = given;  // a copy stays in registers
  const std::int64_t end = bounds.back();
  std::int64_t k = 0;
  double reached = 1;
#pragma GCC unroll 10
  for (std::size_t bin = 0; k < stretch::first_k; ++k) {
    if (k == end || reached < least_share) break;
    while (bounds[bin + 1] <= k) ++bin;
    const auto next = static_cast<double>(k + 1);
    const double p = citation_rate(rates, next - 1) * next;
    const double unit = 1 / (p + (next + rates.death));
    out.live[bin] += reached * unit * next;
    out.dead[bin] += reached * unit * rates.death;
    reached *= p * unit;
  }
  thread_local stretch::Stretches kept;
  for (stretch::Stretches& stretches = kept; k < end && reached >= least_share;) {
    stretches.cut(rates, bounds, k);
    k = stretches.add_to(rates, reached, out);
  }
  return {static_cast<double>(end), reached < least_share ? 0 : reached};
}

}  // namespace netfit::models
