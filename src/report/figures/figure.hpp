#pragma once

#include <optional>

#include "core/numbers.hpp"
#include "core/table.hpp"

namespace netfit::report {

struct Tick {
  double position;
  std::string label;
};

struct Axis {
  std::string label;
  bool log = false;
  std::optional<double> from, to;  ///< by default just beyond the data
  std::vector<Tick> ticks;         ///< by default round numbers
};

enum class Mark { line, dashed, thin, points, open_points, joined_points, dots };

/// Colours count from 0 through a palette for colour-blind readers, apart from these two.
inline constexpr int black = -1;
inline constexpr int grey = -2;
inline constexpr int palette_size = 7;

/// `low` and `high` are drawn as a band around a line, and as bars on points.
struct Series {
  std::string label;  ///< empty to stay out of the legend
  Mark mark = Mark::line;
  int colour = 0;
  Numbers x, y, low, high;

  void add(double at, double value, double error = not_a_number) {
    add(at, value, value - error, value + error);
  }
  void add(double at, double value, double lowest, double highest);
};

/// Equal cells centred on 0, 1, 2 ... in both directions, which the axes' ticks label.
struct HeatMap {
  Numbers x, y;    ///< what each column and row stands for
  Numbers values;  ///< row by row
  std::string label;
  bool log = false;
  bool correlations = false;  ///< colours diverge from 0, and each cell shows its number
};

/// Everything that netfit draws is one of these.
struct Figure {
  std::string name;  ///< of its files
  std::string title, caption;
  Axis x, y;
  std::vector<Series> series;
  std::optional<double> guide;  ///< the height of a line to compare with, such as 0
  std::optional<HeatMap> heat;
  std::string network;  ///< Graphviz source, drawn instead of all the above
  Texts rows;           ///< if any, x counts these down the picture, and y runs across
  /// Small plots of series, row by row, drawn instead of the axes. An empty one leaves a gap.
  std::vector<Figure> panels;
  std::size_t columns = 1;

  bool sideways() const { return !rows.empty(); }
};

inline bool drawable(double value, bool log) {
  return value < infinity && value > (log ? 0 : -infinity);
}

/// Whether the finite values are positive and spread so widely that they need a logarithmic axis.
bool spans_decades(const Numbers& values);

/// Drops the series of which nothing would show. False if that leaves the figure empty.
bool prune(Figure& figure);

struct Extent {
  double from = infinity, to = -infinity;

  void include(double value);
  bool empty() const { return from > to; }
};

/// That of the finite values.
Extent extent_of(const Numbers& values);

/// What the axes and the colour bar of a pruned figure span; never a single value.
struct Frame {
  Extent x, y, colour;
};
Frame frame_of(const Figure& figure);

inline constexpr int usual_ticks = 8;
/// Round numbers within the extent.
std::vector<Tick> round_ticks(Extent extent, bool log, int most = usual_ticks);
/// For a heat map whose cells stand for these rising values: each value if they are few, or else
/// round numbers, placed between the cells.
std::vector<Tick> cell_ticks(const Numbers& centres, bool log);

/// The figure's numbers: series after series, or cell after cell.
Table data_of(const Figure& figure);

}  // namespace netfit::report
