#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "report/figure.hpp"
#include "report/survey.hpp"

namespace netfit::report {

/// The results that fall into one place of a figure.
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
  std::size_t rows() const { return sizes.size(); }
};

/// A way of sorting a sweep's rows into cells and drawing those, for any quantity.
struct View {
  static constexpr std::uint32_t nowhere = UINT32_MAX;

  std::size_t cells = 0;
  /// Sets the cell of each row, or nowhere.
  std::function<void(const Chunk&, std::vector<std::uint32_t>& places)> place;
  std::function<Figure(const std::string& quantity, const std::vector<Cell>&)> draw;
};

// The survey must outlive its views. The first two show the largest size.

View parameter_view(const Survey& survey, std::size_t dimension);
View heat_view(const Survey& survey, std::size_t across, std::size_t up);
/// Against size: the leading point, each of a few points, or several values of one dimension.
View leader_view(const Survey& survey);
View points_view(const Survey& survey);
View family_view(const Survey& survey, std::size_t dimension);

}  // namespace netfit::report
