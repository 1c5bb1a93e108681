#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "graph/edge.hpp"

namespace netfit::report {

/// Graphviz source with the hubs picked out. `words` has a name for each node, or is empty.
std::string graphviz_source(graph::NetworkView network, std::span<const std::string> words);

/// Lays the network out once, and draws it in the format of each picture. Throws Failure.
void run_graphviz(const std::filesystem::path& source,
                  const std::vector<std::filesystem::path>& pictures);

}  // namespace netfit::report
