#pragma once

#include "models/citations/own_rates.hpp"

namespace netfit::models {

/// How the sums over k end for any rates, read from the rates at k up to 1e100.
///
/// There the terms of a sum, per unit of ln k, fall as k^-margin. The sum diverges unless its
/// margin is positive, however few papers come so far.
class FarField {
 public:
  explicit FarField(const OwnRates& rates);

  /// Whether the papers beyond the front change no finite sum by more than this share.
  bool is_negligible(Front front, const PaperSums& sums, double share) const;
  /// Makes NaN the sums that are wrong if they stop at the front.
  void mark_truncated(Front front, PaperSums& sums) const;
  /// Adds what lies beyond `k`, if the front is there, and makes the divergent sums infinite.
  void complete(Front front, PaperSums& sums) const;

  /// Infinite if the formulas give no rates at any large k.
  double k = infinity;

 private:
  /// A figure at `k`, and its limit.
  struct Margin {
    double here = infinity, limit = infinity;
  };
  Margin extrapolated(const auto& figure) const;
  double citations_beyond(double term, Margin margin, double sum) const;

  const OwnRates& rates_;
  Margin reached_, dead_, live_citations_, dead_citations_;
  double least_margin_ = 1;
};

}  // namespace netfit::models
