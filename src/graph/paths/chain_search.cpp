// For long, thin networks, where a batch would need thousands of levels. Trees are summed in closed
// form, and only junctions are searched. A path enters a chain by one of its two ends, so the chain
// splits into a part that is nearer by its start and a part that is nearer by its end. With sums
// tabled for each split, a node's distances to a whole chain take one look-up. Of two chains, the
// shorter gives the nodes and the longer the table.

#include "graph/paths/chain_search.hpp"

#include <algorithm>
#include <deque>

#include "graph/paths/junction_search.hpp"
#include "graph/paths/share_work.hpp"

namespace netfit::graph {
namespace {

using Chain = Chains::Chain;
using Member = Chains::Member;

/// A chain whose nodes up to some place are reached by its start, and the rest by its end.
struct Split {
  static constexpr std::int32_t none = -(1 << 30);

  std::uint64_t sum = 0;  ///< of the weighted steps within the chain
  Node weight_by_start = 0;
  Node weight_by_end = 0;
  std::int32_t furthest_by_start = none;  ///< with the height of what hangs there
  std::int32_t furthest_by_end = none;
};

/// Fills in a split for each place from 0 to the chain's length.
void table_splits(const Chain& chain, std::span<const Member> members, std::span<Split> splits) {
  Split part;
  for (Node place = 0; place <= chain.length; ++place) {
    if (const Node index = place - chain.first_place; index < members.size()) {
      const auto [weight, height] = members[index];
      part.sum += std::uint64_t{weight} * place;
      part.weight_by_start += weight;
      part.furthest_by_start =
          std::max(part.furthest_by_start, static_cast<std::int32_t>(place + height));
    }
    splits[place] = part;
  }
  part = {};
  for (Node place = chain.length; place > 0; --place) {
    if (const Node index = place - chain.first_place; index < members.size()) {
      const auto [weight, height] = members[index];
      const Node steps = chain.length - place;
      part.sum += std::uint64_t{weight} * steps;
      part.weight_by_end += weight;
      part.furthest_by_end =
          std::max(part.furthest_by_end, static_cast<std::int32_t>(steps + height));
    }
    splits[place - 1].sum += part.sum;
    splits[place - 1].weight_by_end = part.weight_by_end;
    splits[place - 1].furthest_by_end = part.furthest_by_end;
  }
}

class Splits {
 public:
  explicit Splits(const Chains& core) {
    for (const Chain& chain : core.chains()) firsts_.push_back(firsts_.back() + chain.length + 1);
    splits_.resize(firsts_.back());
    for (std::size_t index = 0; index < core.chains().size(); ++index) {
      const Chain& chain = core.chains()[index];
      table_splits(chain, core.members_of(chain), std::span(splits_).subspan(firsts_[index]));
    }
  }

  const Split* of_chain(std::size_t index) const { return &splits_[firsts_[index]]; }

 private:
  std::vector<std::size_t> firsts_{0};
  std::vector<Split> splits_;
};

/// Among the members of a chain that lies on a shortest cycle of `around` steps.
Distances paths_within(std::span<const Member> members, Node around) {
  Distances found;
  // The earlier members from `near` on are nearer directly, and the others the long way round.
  Node near = 0;
  std::uint64_t near_weight = 0, near_sum = 0, far_weight = 0, far_sum = 0;
  Node furthest_round = 0;
  std::deque<Node> highest;  // of the near ones, by falling distance of their tops
  for (Node place = 0; place < members.size(); ++place) {
    const auto [weight, height] = members[place];
    if (2 * (place - near) > around) {
      const std::uint64_t moved = members[near].weight;
      near_weight -= moved;
      near_sum -= moved * (place - near);
      far_weight += moved;
      far_sum += moved * (around - (place - near));
      furthest_round = std::max(furthest_round, around + near + members[near].height);
      if (highest.front() == near++) highest.pop_front();
    }
    const auto to_top = [&](Node earlier) { return place - earlier + members[earlier].height; };
    found.sum += 2 * DistanceSum{near_sum + far_sum} * weight;
    if (!highest.empty()) found.longest = std::max(found.longest, to_top(highest.front()) + height);
    if (near > 0) found.longest = std::max(found.longest, furthest_round - place + height);
    while (!highest.empty() && to_top(highest.back()) <= height) highest.pop_back();
    highest.push_back(place);
    near_weight += weight;
    near_sum += near_weight;
    far_sum -= far_weight;
  }
  return found;
}

class ChainSearch {
 public:
  /// From a few chains, to themselves and to all earlier ones.
  Distances search(const Chains& core, const Splits& splits, Node first) {
    const std::span<const Chain> chains = core.chains();
    const std::size_t count =
        std::min<std::size_t>(JunctionSearch::most_chains, chains.size() - first);
    junctions_.search(core, chains.subspan(first, count));
    Distances found;
    for (Node source = 0; source < count; ++source) {
      const Chain& chain = chains[first + source];
      const auto members = core.members_of(chain);
      found.add(paths_within(members, chain.length + junctions_[chain.end][2 * source]));
      if (first + source == 0) continue;
      targets_.resize(first + source);
      for (std::size_t index = 0; index < targets_.size(); ++index) {
        const auto& start = junctions_[chains[index].start];
        const auto& end = junctions_[chains[index].end];
        targets_[index] = {splits.of_chain(index), chains[index].length, start[2 * source],
                           start[2 * source + 1],  end[2 * source],      end[2 * source + 1]};
      }
      for (Node index = 0; index < members.size(); ++index) {
        const Node place = chain.first_place + index;
        found.add(paths_out(members[index], place, chain.length - place));
      }
    }
    return found;
  }

 private:
  /// A chain, and how far its ends are from those of the source's chain.
  struct Target {
    const Split* splits;
    Node length;
    std::int32_t start_from_start, start_from_end, end_from_start, end_from_end;
  };

  Distances paths_out(Member source, Node to_start, Node to_end) const {
    std::uint64_t sum = 0;
    std::int32_t furthest = 0;
    for (const Target& target : targets_) {
      const Node start =
          std::min(to_start + target.start_from_start, to_end + target.start_from_end);
      const Node end = std::min(to_start + target.end_from_start, to_end + target.end_from_end);
      const Split& split = target.splits[(end + target.length - start) / 2];
      sum += split.sum + std::uint64_t{split.weight_by_start} * start +
             std::uint64_t{split.weight_by_end} * end;
      furthest =
          std::max(furthest, std::max(split.furthest_by_start + static_cast<std::int32_t>(start),
                                      split.furthest_by_end + static_cast<std::int32_t>(end)));
    }
    return {.sum = 2 * DistanceSum{sum} * source.weight, .longest = furthest + source.height};
  }

  JunctionSearch junctions_;
  std::vector<Target> targets_;
};

}  // namespace

Distances search_chains(const Adjacency& network, const Trees& trees, int threads) {
  Distances found = trees.own;
  found.pairs = std::uint64_t{network.nodes()} * (network.nodes() - 1);
  if (trees.core_nodes == 1) return found;
  const Chains core(network, trees);
  const Splits splits(core);
  const auto groups =
      static_cast<Node>((core.chains().size() - 1) / JunctionSearch::most_chains + 1);
  found.add(share_work(groups, threads, [&](Node group) {
    thread_local ChainSearch search;
    return search.search(core, splits, group * JunctionSearch::most_chains);
  }));
  return found;
}

}  // namespace netfit::graph
