#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "graph/paths/chains.hpp"

namespace netfit::graph {

/// The distances of all junctions from both ends of a few chains at once.
class JunctionSearch {
 public:
  static constexpr Node most_chains = 8;
  /// From the start of the first chain, from its end, from the start of the second, and so on.
  using Lengths = std::array<std::int32_t, 2 * most_chains>;

  void search(const Chains& core, std::span<const Chains::Chain> sources);
  const Lengths& operator[](Node junction) const { return found_[junction]; }

 private:
  void enqueue_if(bool changed, Node junction);

  std::vector<Lengths> found_;
  std::vector<Node> round_;
  std::vector<Node> next_round_;
  std::size_t queued_ = 0;  ///< in `next_round_`
  std::vector<Node> is_queued_;
};

}  // namespace netfit::graph
