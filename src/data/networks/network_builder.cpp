#include "data/networks/network_builder.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/sizes.hpp"
#include "data/repeats.hpp"

namespace netfit::data {

Network NetworkBuilder::finish(const std::string& file, Notes& notes) && {
  // A header of a few bytes can declare any number of them, and each takes memory.
  constexpr std::size_t most_isolated_nodes = 10'000'000;
  if (nodes == 0) throw InputError(fmt::format("{} has no nodes", file));
  if (nodes > largest_size || nodes > 2 * edges.size() + most_isolated_nodes) {
    throw InputError(fmt::format(
        "{} declares {} nodes for {} edges, past the limit of {} isolated nodes or {} in all", file,
        nodes, edges.size(), most_isolated_nodes, largest_size));
  }
  Network network{static_cast<graph::Node>(nodes), std::move(edges)};
  const std::size_t repeats = remove_repeats(network.edges, network.nodes);
  notes.push_back(fmt::format("edges: {} kept; dropped: {} loops, {} repeated or reversed",
                              network.edges.size(), loops, repeats));
  std::vector<bool> linked(nodes);
  for (const auto [from, to] : network.edges) linked[from] = linked[to] = true;
  if (const auto isolated = std::count(linked.begin(), linked.end(), false); isolated > 0) {
    notes.push_back(fmt::format("isolated nodes: {} of {}", isolated, nodes));
  }
  return network;
}

}  // namespace netfit::data
