#include "data/repeats.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <numeric>
#include <ranges>
#include <utility>

#include "core/error.hpp"
#include "core/huge_pages.hpp"

namespace netfit::data {

std::size_t remove_repeats(std::vector<graph::Edge>& links, graph::Node nodes) {
  constexpr std::size_t most_links = 4'000'000'000;
  if (links.size() > most_links) {
    throw InputError(fmt::format("the network has more than the limit of {} links", most_links));
  }
  // A counting sort brings the far ends of each node's links together, in their order.
  std::vector<std::uint32_t> starts(std::size_t{nodes} + 1);
  std::vector<graph::Node> ends(links.size());
  for (const auto& link : links) ++starts[link.from];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const auto& link : std::views::reverse(links)) ends[--starts[link.from]] = link.to;

  const graph::Node no_node = nodes;
  std::vector<graph::Node> last_reached_from;
  reserve_in_huge_pages(last_reached_from, nodes);
  last_reached_from.resize(nodes, no_node);
  std::size_t repeats = 0;
  for (graph::Node from = 0; from < nodes; ++from) {
    for (graph::Node& to : std::span(ends).subspan(starts[from], starts[from + 1] - starts[from])) {
      if (std::exchange(last_reached_from[to], from) != from) continue;
      to = no_node;
      ++repeats;
    }
  }
  if (repeats == 0) return 0;
  std::size_t kept = 0;
  for (const graph::Edge link : links) {
    if (ends[starts[link.from]++] != no_node) links[kept++] = link;
  }
  links.resize(kept);
  return repeats;
}

}  // namespace netfit::data
