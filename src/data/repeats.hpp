#pragma once

#include <span>
#include <vector>

#include "graph/edge.hpp"

namespace netfit::data {

/// Whether each link is the first from its `from` to its `to`, in time linear in links and nodes.
std::vector<bool> first_occurrences(std::span<const graph::Edge> links, graph::Node nodes);

/// Removes the links that repeat an earlier one, keeps the order, and returns how many went.
std::size_t remove_repeats(std::vector<graph::Edge>& links, graph::Node nodes);

}  // namespace netfit::data
