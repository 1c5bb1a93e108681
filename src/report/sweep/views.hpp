#pragma once

#include <algorithm>
#include <cmath>

#include "report/sweep/design.hpp"

namespace netfit::report {

/// The results that fall into one cell of a figure.
struct Cell {
  double count = 0, sum = 0;
  Extent extent;
  double error = not_a_number;  ///< of the last result

  void add(double value, double its_error) {
    if (!std::isfinite(value)) return;
    ++count;
    sum += value;
    extent.include(value);
    error = its_error;
  }
  /// The lowest of losses, or else the mean.
  double value(bool loss) const {
    return count == 0 ? not_a_number : loss ? extent.from : sum / count;
  }
};

/// A chunk of a sweep's summary, as numbers.
struct Chunk {
  std::vector<Numbers> dimensions;
  Numbers sizes;
  std::size_t first_row = 0;
};

/// A way of sorting a sweep's rows into cells and drawing those, for any quantity.
struct View {
  std::size_t cells = 0;
  /// The cell of a row, or a number past the last if it has none.
  std::function<std::size_t(const Chunk&, std::size_t row)> cell_of;
  std::function<Figure(const std::string& quantity, const std::vector<Cell>&)> draw;
};

// The design must outlive its views. The first two show the largest size.

View parameter_view(const SweepDesign& design, std::size_t dimension);
View heat_view(const SweepDesign& design, std::size_t across, std::size_t up);
/// Against size: the reference point, each of a few points, or several values of one dimension.
View reference_view(const SweepDesign& design);
View points_view(const SweepDesign& design);
View values_view(const SweepDesign& design, std::size_t dimension);

}  // namespace netfit::report
