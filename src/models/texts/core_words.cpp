#include "models/texts/core_words.hpp"

namespace netfit::models {

void CoreWords::start(CoreShape shape) {
  constexpr std::size_t least_slots = 64;
  shape_ = shape;
  hub_share_ = shape.share * (1 - std::pow(1 + CoreShape::hubs / shape.shift, -CoreShape::tail));
  // Together these keep the hubs' share of the draws.
  const double total = 1 - hub_share_ + hub_share_ * shape.hub_pairs;
  const auto of = [&](double chance) {
    return HubChance{chance, hub_share_ / chance, (1 - hub_share_) / (1 - chance)};
  };
  hub_chances_ = {of(std::min(1.0, hub_share_ / total)), of(hub_share_ * shape.hub_pairs / total)};
  over_share_ = 1 / shape.share;
  slots_.assign(least_slots, {});
  words_ = 0;
  is_hub_.clear();
}

void CoreWords::add_word(Slot added) {
  if (added.rank <= CoreShape::hubs) {
    is_hub_.resize(added.word);
    is_hub_.push_back(1);
  }
  if (2 * ++words_ <= slots_.size()) return;
  old_slots_ = slots_;
  slots_.assign(4 * old_slots_.size(), {});
  for (const Slot& slot : old_slots_) {
    if (slot.rank != 0) slot_of(slot.rank) = slot;
  }
}

}  // namespace netfit::models
