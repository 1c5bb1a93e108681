#pragma once

#include <igraph.h>

#include <vector>

#include "graph/edge.hpp"

namespace netfit::bench {

/// A copy of a network in igraph. Any error in igraph aborts the program.
class IgraphNetwork {
 public:
  explicit IgraphNetwork(graph::NetworkView network) {
    std::vector<igraph_integer_t> ends;
    for (const auto [from, to] : network.edges) ends.insert(ends.end(), {from, to});
    igraph_vector_int_t view;
    igraph_vector_int_view(&view, ends.data(), std::ssize(ends));
    igraph_create(&graph_, &view, network.nodes, IGRAPH_UNDIRECTED);
  }
  IgraphNetwork(const IgraphNetwork&) = delete;
  IgraphNetwork& operator=(const IgraphNetwork&) = delete;
  ~IgraphNetwork() { igraph_destroy(&graph_); }

  double path_length() const {
    igraph_real_t length = 0;
    igraph_average_path_length(&graph_, &length, nullptr, IGRAPH_UNDIRECTED, true);
    return length;
  }

  double clustering() const {
    igraph_real_t mean = 0;
    igraph_transitivity_avglocal_undirected(&graph_, &mean, IGRAPH_TRANSITIVITY_ZERO);
    return mean;
  }

 private:
  igraph_t graph_{};
};

}  // namespace netfit::bench
