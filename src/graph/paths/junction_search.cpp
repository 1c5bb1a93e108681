// Bellman and Ford's method, with a lane of a vector for each source. It passes over a junction
// several times, but needs no heap and serves all the sources together.

#include "graph/paths/junction_search.hpp"

#include <bit>
#include <cstring>
#include <utility>

namespace netfit::graph {
namespace {

/// Returns whether any length fell.
bool shorten(JunctionSearch::Lengths& lengths, const JunctionSearch::Lengths& from, Node step) {
  using Four = std::int32_t __attribute__((vector_size(16)));
  Four changes{};
  for (std::size_t lane = 0; lane < lengths.size(); lane += 4) {
    Four own, offered;
    std::memcpy(&own, &lengths[lane], sizeof(Four));
    std::memcpy(&offered, &from[lane], sizeof(Four));
    const Four excess = offered + static_cast<std::int32_t>(step) - own;
    const Four change = excess & (excess >> 31);
    own += change;
    changes |= change;
    std::memcpy(&lengths[lane], &own, sizeof(Four));
  }
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(changes);
  return (halves[0] | halves[1]) != 0;
}

}  // namespace

/// A branch here would be a toss-up.
void JunctionSearch::enqueue_if(bool changed, Node junction) {
  const Node added = Node{changed} & ~is_queued_[junction];
  next_round_[queued_] = junction;
  queued_ += added;
  is_queued_[junction] |= added;
}

void JunctionSearch::search(const Chains& core, std::span<const Chains::Chain> sources) {
  constexpr std::int32_t beyond_any_path = 1 << 30;
  const Adjacency& lists = core.junctions();
  Lengths unreached;
  unreached.fill(beyond_any_path);
  found_.assign(lists.nodes(), unreached);
  is_queued_.assign(lists.nodes(), 0);
  make_room(round_, std::size_t{lists.nodes()} + 1);
  make_room(next_round_, std::size_t{lists.nodes()} + 1);
  std::size_t lane = 0;
  for (const Chains::Chain& chain : sources) {
    for (const Node junction : {chain.start, chain.end}) {
      found_[junction][lane++] = 0;
      enqueue_if(true, junction);
    }
  }
  while (queued_ > 0) {
    round_.swap(next_round_);
    for (const Node junction : std::span(round_).first(std::exchange(queued_, 0))) {
      is_queued_[junction] = 0;
      const Lengths own = found_[junction];
      for (auto entry = lists.starts[junction]; entry < lists.starts[junction + 1]; ++entry) {
        const Node other = lists.entries[entry];
        enqueue_if(shorten(found_[other], own, core.lengths()[entry]), other);
      }
    }
  }
}

}  // namespace netfit::graph
