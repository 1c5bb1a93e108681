#pragma once

#include <vector>

#include "report/figure.hpp"

namespace netfit::report {

/// About six round numbers within the extent.
std::vector<Tick> round_ticks(Extent extent, bool log);

/// For a heat map whose cells stand for these rising values: each value if they are few, or else
/// round numbers, placed between the cells.
std::vector<Tick> cell_ticks(const Numbers& centres, bool log);

}  // namespace netfit::report
