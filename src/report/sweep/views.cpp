#include "report/sweep/views.hpp"

#include <fmt/core.h>

#include "report/figures/frames.hpp"
#include "report/text.hpp"

namespace netfit::report {
namespace {

constexpr std::size_t most_heat_bins = 36;
constexpr std::size_t most_curve_bins = 200;
constexpr std::size_t most_curves = 6;
constexpr std::size_t most_marked_points = 30;
/// A scattered design gets bins that hold about this many points.
constexpr double points_a_heat_cell = 3;
constexpr double points_a_pooled_heat_cell = 20;  // other parameters vary within it

constexpr std::size_t no_cell = SIZE_MAX;
using Cells = std::vector<Cell>;

bool at_largest_size(const SweepDesign& design, const Chunk& chunk, std::size_t row) {
  return design.sizes.empty() || chunk.sizes[row] == design.sizes.back();
}

std::string at_size(const SweepDesign& design) {
  if (design.sizes.empty()) return "";
  return fmt::format(" at {} = {}", design.over == "n" ? "N" : design.over,
                     rounded(design.sizes.back()));
}

/// One result has its standard error as its band; several have their range.
void add_cell(Series& series, double at, const Cell& cell, bool loss) {
  if (cell.count > 1 && !loss)
    return series.add(at, cell.value(loss), cell.extent.from, cell.extent.to);
  series.add(at, cell.value(loss), cell.error);
}

std::string band_caption(const Cells& cells, bool loss) {
  if (std::ranges::any_of(cells, [](const Cell& cell) { return cell.count > 1; })) {
    return loss ? "The lowest loss among the points at each place."
                : "Line: mean of the points at each place. Band: their range.";
  }
  const bool errors = std::ranges::any_of(cells, [](const Cell& cell) { return cell.error > 0; });
  return errors ? "Bands: one standard error of the mean over replicates." : "";
}

bool at_reference(const SweepDesign& design, const Chunk& chunk, std::size_t row,
                  std::size_t free) {
  for (std::size_t i = 0; i < design.reference.size(); ++i) {
    if (i != free && chunk.dimensions[i][row] != design.reference[i]) return false;
  }
  return true;
}

struct CurveSet {
  std::string name;  ///< ends the figure's name
  std::string title, caption;
  Texts labels;
  /// The curve that a row belongs to; none if past the labels.
  std::function<std::size_t(const Chunk&, std::size_t row)> curve_of;
};

View growth_view(const SweepDesign& design, const CurveSet& curves) {
  const Numbers& sizes = design.sizes;
  const auto cell_of = [&sizes, curve_of = curves.curve_of](const Chunk& chunk, std::size_t row) {
    return curve_of(chunk, row) * sizes.size() +
           (std::ranges::lower_bound(sizes, chunk.sizes[row]) - sizes.begin());
  };
  const auto draw = [&design, &sizes, curves](const std::string& quantity, const Cells& cells) {
    Figure figure = curve_frame(quantity, design.over);
    figure.name += curves.name;
    figure.title += curves.title;
    figure.caption = curves.caption + band_caption(cells, false);
    auto cell = cells.begin();
    for (const auto& label : curves.labels) {
      Series series{label, sizes.size() > most_marked_points ? Mark::line : Mark::joined_points,
                    static_cast<int>(figure.series.size())};
      for (const double size : sizes) add_cell(series, size, *cell++, false);
      figure.series.push_back(series);
    }
    choose_scales(figure);
    return figure;
  };
  return {curves.labels.size() * sizes.size(), cell_of, draw};
}

/// A slice of a grid, through its reference point.
CurveSet slice_curves(const SweepDesign& design, std::size_t index) {
  const Dimension& dimension = design.dimensions[index];
  const std::size_t count = std::min(dimension.values.size(), most_curves);
  const std::string others = design.describe(design.reference, dimension.name);
  CurveSet curves{.caption = others.empty() ? "" : "At " + others + ". "};
  Numbers chosen;
  for (std::size_t i = 0; i < count; ++i) {
    chosen.push_back(dimension.values[i * (dimension.values.size() - 1) / (count - 1)]);
    curves.labels.push_back(fmt::format("{} = {:.4g}", dimension.name, chosen.back()));
  }
  curves.curve_of = [&design, index, chosen](const Chunk& chunk, std::size_t row) -> std::size_t {
    if (!at_reference(design, chunk, row, index)) return chosen.size();
    return std::ranges::find(chosen, chunk.dimensions[index][row]) - chosen.begin();
  };
  return curves;
}

CurveSet pooled_curves(const Dimension& dimension, std::size_t index) {
  constexpr std::size_t overlapping_bands = 3;
  const Bins bins(dimension, overlapping_bands);
  CurveSet curves{.caption = fmt::format("All points, grouped by {}. ", dimension.name)};
  for (const double centre : bins.centres()) {
    curves.labels.push_back(
        fmt::format("{} {} {:.3g}", dimension.name, bins.exact() ? "=" : "around", centre));
  }
  curves.curve_of = [bins, index](const Chunk& chunk, std::size_t row) {
    return bins.index(chunk.dimensions[index][row]);
  };
  return curves;
}

}  // namespace

View parameter_view(const SweepDesign& design, std::size_t dimension) {
  const Dimension& along = design.dimensions[dimension];
  const bool each_value =
      design.grid || design.dimensions.size() == 1 || design.points <= most_marked_points;
  // More points buy both finer bins and fuller ones.
  const auto scattered_bins =
      static_cast<std::size_t>(std::cbrt(static_cast<double>(design.points)));
  const Bins bins(along, each_value ? most_curve_bins
                                    : std::clamp(scattered_bins, most_curves, most_curve_bins));
  const auto cell_of = [&design, dimension, bins](const Chunk& chunk, std::size_t row) {
    return at_largest_size(design, chunk, row) ? bins.index(chunk.dimensions[dimension][row])
                                               : no_cell;
  };
  const auto draw = [&design, &along, bins](const std::string& quantity, const Cells& cells) {
    const bool loss = quantity == "loss";
    Series series{"", bins.size() > most_marked_points ? Mark::line : Mark::joined_points};
    for (std::size_t i = 0; i < bins.size(); ++i)
      add_cell(series, bins.centres()[i], cells[i], loss);
    Numbers shown = series.y;
    shown.insert(shown.end(), series.high.begin(), series.high.end());
    return Figure{.name = quantity + "-against-" + along.name,
                  .title = title_of(quantity, design.papers) + (loss ? "" : at_size(design)),
                  .caption = band_caption(cells, loss),
                  .x = {along.name, along.log},
                  .y = {label_of(quantity, design.papers), spans_decades(shown)},
                  .series = {series}};
  };
  return {bins.size(), cell_of, draw};
}

View heat_view(const SweepDesign& design, std::size_t across, std::size_t up) {
  const double each = design.dimensions.size() > 2 ? points_a_pooled_heat_cell : points_a_heat_cell;
  const auto side = static_cast<std::size_t>(std::sqrt(static_cast<double>(design.points) / each));
  const std::size_t most =
      design.grid ? most_heat_bins : std::clamp<std::size_t>(side, 3, most_heat_bins);
  const Dimension &x = design.dimensions[across], &y = design.dimensions[up];
  const Bins columns(x, most), rows(y, most);
  const auto cell_of = [&design, across, up, columns, rows](const Chunk& chunk, std::size_t i) {
    if (!at_largest_size(design, chunk, i)) return no_cell;
    return rows.index(chunk.dimensions[up][i]) * columns.size() +
           columns.index(chunk.dimensions[across][i]);
  };
  const auto draw = [&design, &x, &y, columns, rows](const std::string& quantity,
                                                     const Cells& cells) {
    const bool loss = quantity == "loss";
    HeatMap heat{
        .x = columns.centres(), .y = rows.centres(), .label = label_of(quantity, design.papers)};
    for (const auto& cell : cells) heat.values.push_back(cell.value(loss));
    heat.log = spans_decades(heat.values);
    std::string caption;
    if (std::ranges::any_of(cells, [](const Cell& cell) { return cell.count > 1; })) {
      caption = fmt::format("Each cell shows the {} of its points.", loss ? "lowest loss" : "mean");
    }
    if (std::ranges::count(cells, 0.0, &Cell::count) > 0) caption += " Grey: no finite result.";
    return Figure{.name = fmt::format("{}-over-{}-{}", quantity, x.name, y.name),
                  .title = title_of(quantity, design.papers) + (loss ? "" : at_size(design)),
                  .caption = caption,
                  .x = {.label = x.name, .ticks = cell_ticks(heat.x, x.log)},
                  .y = {.label = y.name, .ticks = cell_ticks(heat.y, y.log)},
                  .heat = heat};
  };
  return {columns.size() * rows.size(), cell_of, draw};
}

View reference_view(const SweepDesign& design) {
  return growth_view(design, {.labels = {design.describe(design.reference)},
                              .curve_of = [&design](const Chunk& chunk, std::size_t row) {
                                return at_reference(design, chunk, row, SIZE_MAX) ? 0 : 1;
                              }});
}

View points_view(const SweepDesign& design) {
  CurveSet curves{.name = "-by-point", .curve_of = [&design](const Chunk& chunk, std::size_t row) {
                    return (chunk.first_row + row) / design.sizes.size();
                  }};
  for (const auto& point : design.first_points) curves.labels.push_back(design.describe(point));
  return growth_view(design, curves);
}

View values_view(const SweepDesign& design, std::size_t dimension) {
  const Dimension& varied = design.dimensions[dimension];
  CurveSet curves =
      design.grid ? slice_curves(design, dimension) : pooled_curves(varied, dimension);
  curves.name = "-by-" + varied.name;
  curves.title = ", by " + varied.name;
  return growth_view(design, curves);
}

}  // namespace netfit::report
