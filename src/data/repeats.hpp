#pragma once

#include <vector>

#include "graph/edge.hpp"

namespace netfit::data {

/// Removes the links that repeat an earlier one, keeps the order, and returns how many went.
std::size_t remove_repeats(std::vector<graph::Edge>& links, graph::Node nodes);

}  // namespace netfit::data
