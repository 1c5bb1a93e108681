#pragma once

#include "loss/comparison.hpp"

namespace netfit::loss {

/// A bin that none of `simulated` papers reached is rare, not impossible: it counts half a paper.
inline double reached_or_rare(const Comparison& comparison, double predicted, double simulated) {
  return predicted == 0 ? 0.5 * comparison.papers() / simulated : predicted;
}

}  // namespace netfit::loss
