#pragma once

#include "problem/blocks/blocks.hpp"

namespace netfit::problem {

/// A bin of degrees with fewer nodes is shown, but neither fitted nor scored.
inline constexpr double least_nodes_fitted = 30;

/// Sets the weights of the fitted data of a curve. Where several quantities, or the degrees, are
/// fitted, it also leaves out the data that are mostly noise. Throws InputError.
void weigh_curve(const TargetSettings& settings, Blocks& all);

}  // namespace netfit::problem
