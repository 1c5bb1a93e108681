#pragma once

#include "report/figures/figure.hpp"
#include "results/run.hpp"

namespace netfit::report {

/// A parameter that varies over a sweep.
struct Dimension {
  std::string name;
  Extent extent;
  bool log = false;
  Numbers values;  ///< rising; empty if there are too many to list
};

/// A value for each dimension.
using Point = Numbers;

/// The shape of a sweep, from a first pass over its summary. Its memory is bounded.
struct SweepDesign {
  std::vector<Dimension> dimensions;
  std::string over;     ///< the model's variable, such as the size n
  Numbers sizes;        ///< its values, rising; empty if the model has none
  bool papers = false;  ///< the quantities are those of citations
  std::size_t points = 0;
  bool grid = false;  ///< every combination of the dimensions' values is there
  std::vector<Point> first_points;
  /// The point of lowest loss; without a loss, the middle of a grid or else the first point.
  Point reference;
  double lowest_loss = not_a_number;

  Point point_of(const results::Record& row) const;
  /// Such as "m = 2, mu = 0.075", without the dimension `omitted`.
  std::string describe(const Point& point, const std::string& omitted = "") const;
};
SweepDesign design_of(const results::Run& run);

/// Splits a dimension into at most `most` bins, one for each value if they are that few.
class Bins {
 public:
  Bins(const Dimension& dimension, std::size_t most);

  std::size_t size() const { return centres_.size(); }
  const Numbers& centres() const { return centres_; }
  /// Whether each bin holds one value.
  bool exact() const { return exact_; }
  std::size_t index(double value) const;

 private:
  Numbers centres_;
  Numbers starts_;  ///< the least value of each bin
  bool exact_ = false;
};

}  // namespace netfit::report
