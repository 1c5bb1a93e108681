#include "data/labels.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/huge_pages.hpp"
#include "core/sizes.hpp"

namespace netfit::data {
namespace {

constexpr std::size_t longest_own_key = sizeof(std::uint64_t);

std::uint64_t key_of(std::string_view label) {
  if (label.size() > longest_own_key) return hash_bytes(label);
  std::uint64_t key = 0;
  for (const char letter : label) key = key << 8 | static_cast<unsigned char>(letter);
  return key;
}

}  // namespace

std::size_t Labels::home_of(std::uint64_t key) const {
  constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
  key *= golden;
  return (key ^ key >> 32) * golden >> (64 - bits_);
}

std::size_t Labels::slot_of(std::string_view label, std::uint64_t key) const {
  for (std::size_t at = home_of(key);; at = (at + 1) & (slots_.size() - 1)) {
    const Slot& slot = slots_[at];
    if (slot.node == vacant) return at;
    if (slot.key != key || slot.length != label.size()) continue;
    if (label.size() <= longest_own_key || (*this)[slot.node] == label) return at;
  }
}

std::optional<graph::Node> Labels::find(std::string_view label) const {
  const graph::Node node = slots_[slot_of(label, key_of(label))].node;
  return node == vacant ? std::nullopt : std::optional(node);
}

void Labels::prefetch(std::string_view label) const {
  __builtin_prefetch(&slots_[home_of(key_of(label))]);
}

graph::Node Labels::add(std::string_view label) {
  const std::uint64_t key = key_of(label);
  Slot& slot = slots_[slot_of(label, key)];
  if (slot.node != vacant) return slot.node;
  if (size() == largest_size) {
    throw InputError(fmt::format("the network has more than the limit of {} nodes", largest_size));
  }
  slot = {key, size(), static_cast<std::uint32_t>(label.size())};
  letters_ += label;
  starts_.push_back(letters_.size());
  if (size() > slots_.size() / 2) grow();
  return size() - 1;
}

void Labels::grow() {
  const auto old = std::exchange(slots_, {});
  reserve_in_huge_pages(slots_, std::size_t{1} << ++bits_);
  slots_.resize(std::size_t{1} << bits_);
  for (const Slot& slot : old) {
    if (slot.node == vacant) continue;
    std::size_t at = home_of(slot.key);
    while (slots_[at].node != vacant) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
}

}  // namespace netfit::data
