#pragma once

#include <cstdint>
#include <span>

namespace netfit::graph {

using Node = std::uint32_t;

struct Edge {
  Node from;
  Node to;
  bool operator==(const Edge&) const = default;
};

/// A simple undirected network on the nodes 0 .. nodes-1: no loop, and each edge listed once.
struct NetworkView {
  Node nodes = 0;
  std::span<const Edge> edges;
};

}  // namespace netfit::graph
