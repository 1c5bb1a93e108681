#include "graph/paths/chains.hpp"

#include <algorithm>

namespace netfit::graph {
namespace {

constexpr Node no_junction = ~Node{0};

std::vector<Node> find_junctions(const Trees& trees) {
  std::vector<Node> junctions;
  for (Node node = 0; node < trees.core_degrees.size(); ++node) {
    if (trees.core_degrees[node] > (junctions.empty() ? 0 : 2)) junctions.push_back(node);
  }
  return junctions;
}

/// Extends `path`, which holds the first two nodes of a chain, to the next junction.
void follow_chain(const Adjacency& network, const Trees& trees, std::span<const Node> numbers,
                  std::vector<Node>& path) {
  while (numbers[path.back()] == no_junction) {
    path.push_back(*std::ranges::find_if(network[path.back()], [&](Node node) {
      return trees.core_degrees[node] > 0 && node != path[path.size() - 2];
    }));
  }
}

}  // namespace

Chains::Chains(const Adjacency& network, const Trees& trees) {
  const std::vector<Node> junctions = find_junctions(trees);
  std::vector<Node> numbers(network.nodes(), no_junction);
  for (Node number = 0; number < junctions.size(); ++number) numbers[junctions[number]] = number;
  std::vector<bool> is_member(network.nodes());
  std::vector<Node> path;
  for (const Node junction : junctions) {
    for (const Node next : network[junction]) {
      if (trees.core_degrees[next] == 0) continue;
      path.assign({junction, next});
      follow_chain(network, trees, numbers, path);
      Chain chain{.start = numbers[junction],
                  .end = numbers[path.back()],
                  .length = static_cast<Node>(path.size() - 1),
                  .first_place = is_member[junction] ? 1U : 0U,
                  .first_member = static_cast<Node>(members_.size())};
      junctions_.entries.push_back(chain.end);
      lengths_.push_back(chain.length);
      for (const Node node : path) {
        if (is_member[node]) continue;
        is_member[node] = true;
        members_.push_back({trees.weights[node], trees.heights[node]});
        ++chain.members;
      }
      if (chain.members > 0) chains_.push_back(chain);
    }
    junctions_.starts.push_back(static_cast<std::uint32_t>(lengths_.size()));
  }
  std::ranges::sort(chains_, std::greater(), &Chain::members);
}

}  // namespace netfit::graph
