// Drawing in proportion to weights.
#pragma once

#include <bit>
#include <optional>
#include <vector>

#include "core/random.hpp"

namespace netfit::models {

/// One of 0 .. count-1, by going through them all. Nothing if none has weight.
std::optional<std::size_t> draw_by_weight(std::size_t count, const auto& weight, Random& random) {
  decltype(weight(0)) total = 0;
  for (std::size_t i = 0; i < count; ++i) total += weight(i);
  auto place = random.uniform() * total;
  std::optional<std::size_t> drawn;
  for (std::size_t i = 0; i < count && place >= 0; ++i) {
    const auto own = weight(i);
    if (own > 0) drawn = i;
    place -= own;
  }
  return drawn;
}

/// Weights that change, in a tree of their sums.
class WeightTree {
 public:
  void clear() { sums_.assign(2, 0); }
  double total() const { return sums_[1]; }

  /// Sums are formed afresh: subtracting a hub's weight would wipe out the others'.
  void set(std::size_t index, double weight) {
    while (index >= leaves()) widen();
    for (std::size_t i = leaves() + index; i > 0; i /= 2) {
      sums_[i] = weight;
      weight += sums_[i ^ 1];
    }
  }

  /// Needs a total above 0.
  std::size_t draw(Random& random) const {
    double place = random.uniform() * total();
    std::size_t i = 1;
    while (i < leaves()) {
      // Rounding must not lead into a branch without weight.
      const bool right = place >= sums_[2 * i] && sums_[2 * i + 1] > 0;
      place -= right ? sums_[2 * i] : 0;
      i = 2 * i + (right ? 1 : 0);
    }
    return i - leaves();
  }

 private:
  std::size_t leaves() const { return sums_.size() / 2; }
  /// The tree becomes the left half of one that is twice as wide.
  void widen() {
    std::vector<double> wider(2 * sums_.size());
    for (std::size_t i = 1; i < sums_.size(); ++i) wider[i + std::bit_floor(i)] = sums_[i];
    wider[1] = sums_[1];
    sums_ = std::move(wider);
  }

  /// Entry i is the sum of entries 2i and 2i + 1.
  std::vector<double> sums_{0, 0};
};

}  // namespace netfit::models
