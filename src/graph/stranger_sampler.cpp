#include "graph/stranger_sampler.hpp"

namespace netfit::graph {

Node StrangerSampler::draw(GrowingGraph& graph, Node node, Random& random) {
  // A failed draw costs about as much as going through this many listed strangers.
  constexpr std::uint64_t strangers_for_each_try = 4;
  const std::uint64_t count = count_strangers(graph, node);
  const std::uint64_t tries = count / strangers_for_each_try;
  const std::uint64_t most_weight = count * graph.nodes();
  if (static_cast<double>(tries) * static_cast<double>(most_weight) >=
      static_cast<double>(graph.ends())) {
    for (std::uint64_t tried = 0; tried < tries; ++tried) {
      const Node other = graph.draw_by_degree(random);
      if (!graph.same_or_linked(node, other)) return other;
    }
  }
  const auto strangers = list(graph, node);
  const auto degrees = graph.degrees();
  std::uint64_t total = 0;
  for (const Node other : strangers) total += degrees[other];
  std::uint64_t place = random.below(total);
  std::size_t index = 0;
  while (place >= degrees[strangers[index]]) place -= degrees[strangers[index++]];
  return strangers[index];
}

std::span<const Node> StrangerSampler::list(GrowingGraph& graph, Node node) {
  constexpr Node nodes_for_each_neighbour = 4;
  const bool hub = graph.degrees()[node] >= graph.nodes() / nodes_for_each_neighbour;
  if (hub && hubs_.size() <= node) hubs_.resize(node + 1);
  passing_.strangers.clear();
  passing_.examined = 0;
  auto& [strangers, examined] = hub ? hubs_[node] : passing_;
  const PairSet& pairs = graph.linked_pairs();
  std::erase_if(strangers, [&](Node other) { return pairs.contains(node, other); });
  for (; examined < graph.nodes(); ++examined) {
    if (examined != node && !pairs.contains(node, examined)) strangers.push_back(examined);
  }
  return strangers;
}

}  // namespace netfit::graph
