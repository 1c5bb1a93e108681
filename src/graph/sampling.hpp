#pragma once

#include "core/random.hpp"
#include "graph/edge.hpp"

namespace netfit::graph {

/// Asks for L to be estimated from a sample of the nodes. The error falls in proportion to the
/// number of sources, and the time rises with each further 128.
struct Sampling {
  static constexpr Node fewest_sources = 16;

  Node sources = 128;  ///< in each large component; fewer than `fewest_sources` count as that many
  Random random{0};    ///< picks them
};

}  // namespace netfit::graph
