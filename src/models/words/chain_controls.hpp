#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace netfit::models {

/// Control variates for a network that grows in chains. Most of the scatter of L comes from where
/// the latest chains happened to end. Each control sums, over the steps, whether a step ended a
/// chain less its chance to, times a weight that was known before it. So its mean is exactly 0.
class ChainControls {
 public:
  /// Four measures of the chain, each forgotten at three rates.
  static constexpr std::size_t measures = 4, rates = 3, count = measures * rates;

  /// The chance must not depend on what happened before, since it also sets what is forgotten.
  void note_step(bool ends_chain, double chance_to_go_on) {
    const float chance = 1 - static_cast<float>(std::min(chance_to_go_on, 1.0));
    const float surprise = static_cast<float>(ends_chain) - chance, recency = 2 / ++nodes_;
    const Measures weights{1, chain_, chain_ * chain_, chain_ == 0 ? since_two_ends_ : 0};
    // Over much of the network's life, over the last chain, and between the two.
    const std::array<float, rates> forgotten{recency, 0.7F * chance, std::sqrt(recency * chance)};
    for (std::size_t rate = 0; rate < rates; ++rate)
      sums_[rate] = (1 - forgotten[rate]) * sums_[rate] + surprise * weights;
    since_two_ends_ = ends_chain && chain_ == 0 ? 0 : since_two_ends_ + 1;
    chain_ = ends_chain ? 0 : chain_ + 1;
  }

  void add_to(std::span<double> totals) const {
    for (std::size_t i = 0; i < count; ++i) totals[i] += sums_[i / measures][i % measures];
  }

  explicit ChainControls(float seed_nodes = 2)
      : nodes_(seed_nodes), chain_(seed_nodes), since_two_ends_(seed_nodes) {}

 private:
  using Measures [[gnu::vector_size(measures * sizeof(float))]] = float;

  float nodes_, chain_;
  /// A node with one link leaves the chain only if the step before it ended one too.
  float since_two_ends_;
  std::array<Measures, rates> sums_{};
};

}  // namespace netfit::models
