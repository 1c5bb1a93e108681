// What pitman-yor-core adds: a vocabulary that all texts share, and bursts of recent words.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <span>

#include "models/texts/urns.hpp"

namespace netfit::models {

struct CoreShape {
  /// The chance of a rank above r is (1 + r / shift)^-tail.
  static constexpr double tail = 0.4;
  static constexpr double hubs = 7;
  static constexpr double burst_chance = 0.1, burst_reach = 30;

  double share = 0, shift = 1;
  double hub_pairs = 1;  ///< the factor on the odds of a hub, after a hub

  /// An urn whose words recur about as those of the core do.
  UrnShape like_urn() const { return {1 / (1 + tail), 1.7 * shift}; }
};

/// Draws the words of the core, and of bursts. It keeps its memory for the next text.
class CoreWords {
 public:
  void start(CoreShape shape);

  /// The word to follow `text`, or nothing if the shared urn is to give it. A word that the text
  /// lacks gets the number `new_word`.
  std::optional<graph::Node> draw(std::span<const graph::Node> text, graph::Node new_word,
                                  Chances& chances) {
    const double burst = chances.next() * (1 / CoreShape::burst_chance);
    if (burst < 1) {
      const double back = 2 + CoreShape::burst_reach * (1 / (burst * burst * burst) - 1);
      if (back < static_cast<double>(std::ssize(text) + 1)) {
        return text[text.size() - static_cast<std::size_t>(back)];
      }
    }
    const double place = place_after(text, chances.next());
    if (place >= shape_.share) return std::nullopt;
    // The power -1 / tail, without pow(). The root and the quotient can run side by side.
    const double above = (shape_.share - place) * over_share_;
    const double power = std::sqrt(above) * (1 / (above * above * above));
    return word_of_rank(std::floor(shape_.shift * (power - 1)) + 1, new_word);
  }

 private:
  /// The chance of a hub, and the factors that take the chances on each side of it to places.
  struct HubChance {
    double chance = 0, stretch_below = 0, stretch_above = 0;
  };
  struct Slot {
    double rank = 0;  ///< 0 if vacant
    graph::Node word = 0;
  };

  /// Where the word lies among all, from 0 to 1: first the hubs, then the rest of the core.
  double place_after(std::span<const graph::Node> text, double chance) const {
    if (text.empty()) return chance;
    const bool after_hub = text.back() < is_hub_.size() && is_hub_[text.back()] != 0;
    const HubChance& hub = hub_chances_[after_hub ? 1 : 0];
    if (chance < hub.chance) return chance * hub.stretch_below;
    return hub_share_ + (chance - hub.chance) * hub.stretch_above;
  }
  Slot& slot_of(double rank) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = scramble(std::bit_cast<std::uint64_t>(rank)) & mask;
    while (slots_[slot].rank != rank && slots_[slot].rank != 0) slot = (slot + 1) & mask;
    return slots_[slot];
  }
  graph::Node word_of_rank(double rank, graph::Node new_word) {
    Slot& slot = slot_of(rank);
    if (slot.rank != 0) return slot.word;
    slot = {rank, new_word};
    add_word(slot);
    return new_word;
  }
  void add_word(Slot added);

  CoreShape shape_;
  double hub_share_ = 0, over_share_ = 0;
  std::array<HubChance, 2> hub_chances_;  ///< after another word, and after a hub
  std::vector<Slot> slots_, old_slots_;
  std::size_t words_ = 0;
  std::vector<char> is_hub_;  ///< [word], up to the latest hub
};

}  // namespace netfit::models
