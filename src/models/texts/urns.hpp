// The urns of Pitman and Yor. A draw takes constant time, since a group's weight c - d is 1 - d for
// the draw that opened it and 1 for each later one.
#pragma once

#include <optional>
#include <vector>

#include "core/random.hpp"
#include "graph/edge.hpp"

namespace netfit::models {

struct UrnShape {
  double discount = 0, strength = 1;

  /// About how many groups so many draws open, and its inverse.
  double groups_after(double draws) const;
  double draws_for(double groups) const;
};

/// Uniform numbers that start afresh at each new group of followers. Where two nearby points
/// decide differently, their texts fall back into step at the next such group.
class Chances {
 public:
  void restart(std::uint64_t key) { state_ = key; }
  double next() {
    constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
    return static_cast<double>(scramble(state_ += golden) >> 11) * 0x1p-53;
  }

 private:
  std::uint64_t state_ = 0;
};

/// The urn that all words share, in which a new group is a new word. A draw copies an earlier one,
/// and which does not depend on the shape: nearby shapes give nearly the same words.
class VocabularyUrn {
 public:
  void clear() { draws_.clear(); }

  /// A new word gets the number `new_word`.
  graph::Node draw(UrnShape shape, std::uint64_t bits, graph::Node new_word) {
    __extension__ using Wide = unsigned __int128;
    const Wide product = Wide{bits} * draws_.size();
    const auto draws = static_cast<double>(std::ssize(draws_));
    const graph::Node copied = draws_.empty() ? 1 : draws_[static_cast<std::size_t>(product >> 64)];
    const double chance = static_cast<double>(static_cast<std::uint64_t>(product) >> 11) * 0x1p-53;
    const bool opens =
        chance * (shape.strength + draws) < shape.strength + (copied % 2) * shape.discount * draws;
    const graph::Node entry = opens ? 2 * new_word + 1 : copied & ~1U;
    draws_.push_back(entry);
    return entry / 2;
  }

 private:
  std::vector<graph::Node> draws_;  ///< twice the word, and 1 more where it was new
};

/// For each word, the urn of those that followed it.
class FollowerUrns {
 public:
  void clear() {
    urns_.clear();
    used_ = 0;
  }
  void add_urn() { urns_.emplace_back(); }

  /// The word of the group that the uniform `chance` picks, or nothing if it opens a new one.
  std::optional<graph::Node> pick(graph::Node word, UrnShape shape, double chance) const {
    const Urn& urn = urns_[word];
    const double place = chance * (shape.strength + urn.draws);
    const double repeats = urn.draws - urn.groups;
    if (place < repeats) return store_[urn.start + urn.groups + static_cast<std::uint32_t>(place)];
    if (place - repeats >= (1 - shape.discount) * urn.groups) return std::nullopt;
    const auto group = static_cast<std::uint32_t>((place - repeats) / (1 - shape.discount));
    return store_[urn.start + std::min(group, urn.groups - 1)];
  }

  void add(graph::Node word, graph::Node follower, bool opens) {
    Urn& urn = urns_[word];
    if (urn.draws == urn.room) enlarge(urn);
    graph::Node* draws = store_.data() + urn.start;
    draws[urn.draws] = follower;
    if (opens) std::swap(draws[urn.draws], draws[urn.groups++]);
    ++urn.draws;
  }

 private:
  /// Its draws lie in the store, first those that opened a group.
  struct Urn {
    std::size_t start = 0;
    std::uint32_t room = 0, draws = 0, groups = 0;
  };
  void enlarge(Urn& urn);

  std::vector<Urn> urns_;
  std::vector<graph::Node> store_;
  std::size_t used_ = 0;
};

}  // namespace netfit::models
