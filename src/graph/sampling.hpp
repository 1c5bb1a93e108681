#pragma once

#include "core/random.hpp"
#include "graph/edge.hpp"

namespace netfit::graph {

/// Asks for L to be estimated from a sample of the nodes. The error falls in proportion to the
/// number of sources, and the time rises with each further 128.
struct Sampling {
  static constexpr Node fewest_sources = 16, usual_sources = 256, most_sources = 1'000'000;

  Node sources = 128;  ///< in each large component; fewer than `fewest_sources` count as that many
  Random random{0};    ///< picks them
  /// Networks of 65 to 3,000 nodes are then sampled too, from few sources and with no standard
  /// error. That errs by about 1%, and suits a mean over many networks that scatter more.
  bool rough = false;
};

}  // namespace netfit::graph
