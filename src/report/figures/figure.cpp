#include "report/figures/figure.hpp"

#include <algorithm>
#include <cmath>

#include "report/text.hpp"

namespace netfit::report {
namespace {

constexpr double margin = 0.04;
/// Errors may widen a logarithmic axis by this share of its span, so that a huge one hides nothing.
constexpr double room_for_errors = 0.5;
/// gnuplot overflows in laying out an axis that nears the limits of a double.
constexpr double largest_shown = 1e150;

double scaled(double value, bool log) {
  value = std::clamp(value, log ? 1 / largest_shown : -largest_shown, largest_shown);
  return log ? std::log10(value) : value;
}

bool shows(const Figure& figure, const Series& series, std::size_t i) {
  const auto within = [](const Axis& axis, double value) {
    return drawable(value, axis.log) && value >= axis.from.value_or(-infinity) &&
           value <= axis.to.value_or(infinity);
  };
  return within(figure.x, series.x[i]) && within(figure.y, series.y[i]);
}

/// From an extent in the axis's own scale to its ends.
Extent ends_of(const Axis& axis, Extent extent, double share) {
  const double size = std::max(std::abs(extent.from), std::abs(extent.to));
  double room = share * (extent.to - extent.from);
  if (extent.to - extent.from <= 1e-9 * size + 1 / largest_shown) {
    room = axis.log || size < 1 / largest_shown ? 0.5 : 0.1 * size;
  }
  const auto value = [&](double at) { return axis.log ? std::pow(10, at) : at; };
  return {axis.from.value_or(value(extent.from - room)), axis.to.value_or(value(extent.to + room))};
}

Frame heat_frame(const HeatMap& heat) {
  Extent values;
  for (const double value : heat.values) {
    if (drawable(value, heat.log)) values.include(scaled(value, heat.log));
  }
  return {{-0.5, static_cast<double>(heat.x.size()) - 0.5},
          {-0.5, static_cast<double>(heat.y.size()) - 0.5},
          heat.correlations ? Extent{-1, 1} : ends_of({.log = heat.log}, values, 0)};
}

Table heat_data(const HeatMap& heat) {
  Table table;
  for (std::size_t cell = 0; cell < heat.values.size(); ++cell) {
    const std::size_t column = cell % heat.x.size();
    const std::size_t row = cell / heat.x.size();
    table.add_count("column", static_cast<std::int64_t>(column));
    table.add_count("row", static_cast<std::int64_t>(row));
    table.add_number("value", heat.values[cell]);
    table.add_number("x", heat.x[column]);
    table.add_number("y", heat.y[row]);
  }
  return table;
}

void add_series(const Figure& figure, Table& table) {
  for (const auto& series : figure.series) {
    const std::string label = one_line(series.label);
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      table.add_number("x", series.x[i]);
      table.add_number("y", series.y[i]);
      table.add_number("low", series.low[i]);
      table.add_number("high", series.high[i]);
      // Last, so that no text can shift the columns that gnuplot reads.
      table.add_text("series", label);
      if (figure.sideways())
        table.add_text("row", one_line(figure.rows.at(std::lround(series.x[i]))));
    }
  }
}

}  // namespace

void Series::add(double at, double value, double lowest, double highest) {
  x.push_back(at);
  y.push_back(value);
  low.push_back(lowest);
  high.push_back(highest);
}

void Extent::include(double value) {
  from = std::min(from, value);
  to = std::max(to, value);
}

Extent extent_of(const Numbers& values) {
  Extent extent;
  for (const double value : values) {
    if (std::isfinite(value)) extent.include(value);
  }
  return extent;
}

bool spans_decades(const Numbers& values) {
  constexpr double wide_ratio = 40;
  const auto [from, to] = extent_of(values);
  return from > 0 && to > wide_ratio * from;
}

bool prune(Figure& figure) {
  if (!figure.network.empty()) return true;
  if (!figure.panels.empty())
    return std::ranges::count_if(figure.panels, [](Figure& panel) { return prune(panel); }) > 0;
  if (figure.heat) {
    return std::ranges::any_of(figure.heat->values,
                               [&](double value) { return drawable(value, figure.heat->log); });
  }
  std::erase_if(figure.series, [&](const Series& series) {
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      if (shows(figure, series, i)) return false;
    }
    return true;
  });
  return !figure.series.empty();
}

Frame frame_of(const Figure& figure) {
  if (figure.heat) return heat_frame(*figure.heat);
  const bool log = figure.y.log;
  Extent x, y, errors;
  if (figure.guide && drawable(*figure.guide, log)) y.include(scaled(*figure.guide, log));
  for (const auto& series : figure.series) {
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      if (!shows(figure, series, i)) continue;
      x.include(scaled(series.x[i], figure.x.log));
      y.include(scaled(series.y[i], log));
      for (const double end : {series.low[i], series.high[i]}) {
        if (drawable(end, log)) errors.include(scaled(end, log));
      }
    }
  }
  if (!errors.empty()) {
    const double room = log && y.to - y.from > 1 ? room_for_errors * (y.to - y.from) : infinity;
    y = {std::clamp(errors.from, y.from - room, y.from), std::clamp(errors.to, y.to, y.to + room)};
  }
  return {ends_of(figure.x, x, margin), ends_of(figure.y, y, margin)};
}

Table data_of(const Figure& figure) {
  if (figure.heat) return heat_data(*figure.heat);
  Table table;
  add_series(figure, table);
  for (const Figure& panel : figure.panels) {
    const std::size_t first = table.rows();
    add_series(panel, table);
    const std::string name = one_line(panel.title.empty() ? panel.name : panel.title);
    for (std::size_t row = first; row < table.rows(); ++row) table.add_text("panel", name);
  }
  return table;
}

}  // namespace netfit::report
