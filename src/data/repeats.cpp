#include "data/repeats.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <numeric>

#include "core/error.hpp"
#include "core/huge_pages.hpp"

namespace netfit::data {
namespace {

/// Whether each link is the first from its `from` to its `to`, in time linear in links and nodes.
std::vector<bool> first_occurrences(std::span<const graph::Edge> links, graph::Node nodes) {
  constexpr std::size_t most_links = 4'000'000'000;
  if (links.size() > most_links) {
    throw InputError(fmt::format("the network has more than the limit of {} links", most_links));
  }
  // A counting sort brings the links of each node together, in their order.
  std::vector<std::uint32_t> next(std::size_t{nodes} + 1), sorted(links.size());
  for (const auto& link : links) ++next[link.from + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (std::uint32_t index = 0; index < links.size(); ++index) {
    sorted[next[links[index].from]++] = index;
  }
  std::vector<graph::Node> last_reached_from;
  reserve_in_huge_pages(last_reached_from, nodes);
  last_reached_from.resize(nodes, nodes);
  std::vector<bool> first(links.size(), true);
  for (const std::uint32_t index : sorted) {
    const auto [from, to] = links[index];
    if (last_reached_from[to] == from) first[index] = false;
    last_reached_from[to] = from;
  }
  return first;
}

}  // namespace

std::size_t remove_repeats(std::vector<graph::Edge>& links, graph::Node nodes) {
  const auto first = first_occurrences(links, nodes);
  std::size_t kept = 0;
  for (std::size_t index = 0; index < links.size(); ++index) {
    if (first[index]) links[kept++] = links[index];
  }
  links.resize(kept);
  return first.size() - kept;
}

}  // namespace netfit::data
