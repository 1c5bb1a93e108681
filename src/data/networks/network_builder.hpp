#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "data/input_file.hpp"
#include "graph/edge.hpp"

namespace netfit::data {

struct Network {
  graph::Node nodes = 0;
  std::vector<graph::Edge> edges;
};

/// Makes the edges of a file simple and undirected, and counts what that drops.
struct NetworkBuilder {
  std::size_t nodes = 0;  ///< with the isolated ones
  std::vector<graph::Edge> edges;
  std::size_t loops = 0;

  void link(graph::Node from, graph::Node to) {
    if (from == to) {
      ++loops;
    } else {
      // Which is the lower is a toss-up, so nothing branches on it.
      const graph::Node lower = std::min(from, to);
      edges.emplace_back() = {lower, from ^ to ^ lower};
    }
  }
  /// Throws InputError if there is no node, or if the file only claims to have so many.
  Network finish(const std::string& file, Notes& notes) &&;
};

}  // namespace netfit::data
