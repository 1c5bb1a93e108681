#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace netfit::data {

/// What evenly spaced pieces of one text tell of the error of their mean. Two pieces are taken to
/// be correlated by the share of their words that they have in common.
struct Overlap {
  /// `span` is the words that a piece reads, over those between two starts.
  Overlap(std::size_t pieces, double span) {
    // Pieces that read nearly the whole text hardly differ, and tell next to nothing.
    constexpr double widest_share = 0.9;
    const auto count = static_cast<double>(pieces);
    span = std::max(1.0, std::min(span, widest_share * count));
    double sum = 0, squares = 0;
    for (double lag = 0; lag < count; ++lag) {
      const double correlation = std::fdim(1, lag / span) + std::fdim(1, (count - lag) / span);
      sum += correlation;
      squares += correlation * correlation;
    }
    variance_share = sum / (count * (count - sum));
    freedom = (count - sum) * (count - sum) / (count * squares - sum * sum);
  }

  /// Times the pieces' sum of squared offsets, this is the unbiased variance of their mean.
  double variance_share;
  /// Of that variance, by Satterthwaite.
  double freedom;
};

}  // namespace netfit::data
