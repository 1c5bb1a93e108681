// The axes and shapes that several kinds of page share.
#pragma once

#include "report/figures/figure.hpp"

namespace netfit::report {

/// The axes of a quantity against the model's variable. `over` is "n" for a network's size.
Figure curve_frame(const std::string& quantity, const std::string& over = "n");
/// Makes each axis of a user's own quantity logarithmic if its values crowd near the lower end.
void choose_scales(Figure& curve);

/// Counts in equal bins, as filled steps. Empty unless the values differ.
Series histogram_steps(const Numbers& values, std::size_t bins, bool log = false);

/// A plot with a row for each name, from the top. Its series go against the number of the row.
Figure forest_frame(const Texts& names, const std::string& value_label);

}  // namespace netfit::report
