#pragma once

#include <span>

#include "graph/edge.hpp"

namespace netfit::graph {

struct Clustering {
  double mean_local = 0;
  double transitivity = 0;
};

Clustering measure_clustering(NetworkView network, std::span<const Node> degrees);

}  // namespace netfit::graph
