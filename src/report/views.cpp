#include "report/views.hpp"

#include <fmt/core.h>

#include "report/residuals.hpp"
#include "report/text.hpp"
#include "report/ticks.hpp"

namespace netfit::report {
namespace {

constexpr std::size_t most_heat_bins = 36;
constexpr std::size_t most_curve_bins = 200;
constexpr std::size_t most_curves = 6;
constexpr std::size_t most_marked_points = 30;
/// A scattered design gets bins that hold about this many points.
constexpr double points_a_heat_cell = 3;
constexpr double points_a_pooled_heat_cell = 20;  // other parameters vary within it

using Places = std::vector<std::uint32_t>;
using Cells = std::vector<Cell>;

bool at_largest_size(const Survey& survey, const Chunk& chunk, std::size_t row) {
  return survey.sizes.empty() || chunk.sizes[row] == survey.sizes.back();
}

std::string at_size(const Survey& survey) {
  return survey.sizes.empty() ? "" : " at N = " + rounded(survey.sizes.back());
}

/// One result has its standard error as its band; several have their range.
void add_cell(Series& series, double at, const Cell& cell, bool loss) {
  if (cell.count > 1 && !loss) {
    series.add(at, cell.value(loss), cell.extent.from, cell.extent.to);
  } else {
    series.add(at, cell.value(loss), cell.error);
  }
}

std::string band_caption(const Cells& cells, bool loss) {
  if (std::ranges::any_of(cells, [](const Cell& cell) { return cell.count > 1; })) {
    return loss ? "The lowest loss among the points at each place."
                : "Line: mean of the points at each place. Band: their range.";
  }
  const bool errors = std::ranges::any_of(cells, [](const Cell& cell) { return cell.error > 0; });
  return errors ? "Bands: one standard error of the mean over replicates." : "";
}

bool near_leader(const Survey& survey, const Chunk& chunk, std::size_t row, std::size_t free) {
  for (std::size_t i = 0; i < survey.leader.size(); ++i) {
    if (i != free && chunk.dimensions[i][row] != survey.leader[i]) return false;
  }
  return true;
}

struct Family {
  std::string name;  ///< ends the figure's name
  std::string title, caption;
  Texts labels;
  /// The curve that a row belongs to; none if past the labels.
  std::function<std::size_t(const Chunk&, std::size_t row)> curve_of;
};

View growth_view(const Survey& survey, const Family& family) {
  const Numbers& sizes = survey.sizes;
  const auto place = [&sizes, family](const Chunk& chunk, Places& places) {
    for (std::size_t row = 0; row < chunk.rows(); ++row) {
      const std::size_t curve = family.curve_of(chunk, row);
      if (curve >= family.labels.size()) continue;
      const auto size = std::ranges::lower_bound(sizes, chunk.sizes[row]) - sizes.begin();
      places[row] = static_cast<std::uint32_t>(curve * sizes.size() + size);
    }
  };
  const auto draw = [&sizes, family](const std::string& quantity, const Cells& cells) {
    Figure figure = growth_frame(quantity);
    figure.name += family.name;
    figure.title += family.title;
    figure.caption = family.caption + band_caption(cells, false);
    auto cell = cells.begin();
    for (const auto& label : family.labels) {
      Series series{label, sizes.size() > most_marked_points ? Mark::line : Mark::joined_points,
                    static_cast<int>(figure.series.size())};
      for (const double size : sizes) add_cell(series, size, *cell++, false);
      figure.series.push_back(series);
    }
    return figure;
  };
  return {family.labels.size() * sizes.size(), place, draw};
}

/// A slice of a grid, through its leading point.
Family slice_family(const Survey& survey, std::size_t index) {
  const Dimension& dimension = survey.dimensions[index];
  const std::size_t count = std::min(dimension.values.size(), most_curves);
  const std::string others = survey.describe(survey.leader, dimension.name);
  Family family{.caption = others.empty() ? "" : "At " + others + ". "};
  Numbers chosen;
  for (std::size_t i = 0; i < count; ++i) {
    chosen.push_back(dimension.values[i * (dimension.values.size() - 1) / (count - 1)]);
    family.labels.push_back(fmt::format("{} = {:.4g}", dimension.name, chosen.back()));
  }
  family.curve_of = [&survey, index, chosen](const Chunk& chunk, std::size_t row) -> std::size_t {
    if (!near_leader(survey, chunk, row, index)) return chosen.size();
    return std::ranges::find(chosen, chunk.dimensions[index][row]) - chosen.begin();
  };
  return family;
}

Family pooled_family(const Dimension& dimension, std::size_t index) {
  constexpr std::size_t overlapping_bands = 3;
  const Bins bins(dimension, overlapping_bands);
  Family family{.caption = fmt::format("All points, grouped by {}. ", dimension.name)};
  for (const double centre : bins.centres()) {
    family.labels.push_back(
        fmt::format("{} {} {:.3g}", dimension.name, bins.exact() ? "=" : "around", centre));
  }
  family.curve_of = [bins, index](const Chunk& chunk, std::size_t row) {
    return bins.index(chunk.dimensions[index][row]);
  };
  return family;
}

}  // namespace

View parameter_view(const Survey& survey, std::size_t dimension) {
  const Dimension& along = survey.dimensions[dimension];
  const bool each_value =
      survey.grid || survey.dimensions.size() == 1 || survey.points <= most_marked_points;
  // More points buy both finer bins and fuller ones.
  const auto scattered_bins =
      static_cast<std::size_t>(std::cbrt(static_cast<double>(survey.points)));
  const Bins bins(along, each_value ? most_curve_bins
                                    : std::clamp(scattered_bins, most_curves, most_curve_bins));
  const auto place = [&survey, dimension, bins](const Chunk& chunk, Places& places) {
    for (std::size_t row = 0; row < chunk.rows(); ++row) {
      if (!at_largest_size(survey, chunk, row)) continue;
      places[row] = static_cast<std::uint32_t>(bins.index(chunk.dimensions[dimension][row]));
    }
  };
  const auto draw = [&survey, &along, bins](const std::string& quantity, const Cells& cells) {
    const bool loss = quantity == "loss";
    Series series{"", bins.size() > most_marked_points ? Mark::line : Mark::joined_points};
    for (std::size_t i = 0; i < bins.size(); ++i)
      add_cell(series, bins.centres()[i], cells[i], loss);
    Numbers shown = series.y;
    shown.insert(shown.end(), series.high.begin(), series.high.end());
    return Figure{.name = quantity + "-against-" + along.name,
                  .title = capitalised(label_of(quantity)) + (loss ? "" : at_size(survey)),
                  .caption = band_caption(cells, loss),
                  .x = {along.name, along.log},
                  .y = {label_of(quantity), spans_decades(shown)},
                  .series = {series}};
  };
  return {bins.size(), place, draw};
}

View heat_view(const Survey& survey, std::size_t across, std::size_t up) {
  const double each = survey.dimensions.size() > 2 ? points_a_pooled_heat_cell : points_a_heat_cell;
  const auto side = static_cast<std::size_t>(std::sqrt(static_cast<double>(survey.points) / each));
  const std::size_t most =
      survey.grid ? most_heat_bins : std::clamp<std::size_t>(side, 3, most_heat_bins);
  const Dimension &x = survey.dimensions[across], &y = survey.dimensions[up];
  const Bins columns(x, most), rows(y, most);
  const auto place = [&survey, across, up, columns, rows](const Chunk& chunk, Places& places) {
    for (std::size_t i = 0; i < chunk.rows(); ++i) {
      if (!at_largest_size(survey, chunk, i)) continue;
      places[i] = static_cast<std::uint32_t>(rows.index(chunk.dimensions[up][i]) * columns.size() +
                                             columns.index(chunk.dimensions[across][i]));
    }
  };
  const auto draw = [&survey, &x, &y, columns, rows](const std::string& quantity,
                                                     const Cells& cells) {
    const bool loss = quantity == "loss";
    HeatMap heat{.x = columns.centres(), .y = rows.centres(), .label = label_of(quantity)};
    for (const auto& cell : cells) heat.values.push_back(cell.value(loss));
    heat.log = spans_decades(heat.values);
    std::string caption;
    if (std::ranges::any_of(cells, [](const Cell& cell) { return cell.count > 1; })) {
      caption = fmt::format("Each cell shows the {} of its points.", loss ? "lowest loss" : "mean");
    }
    if (std::ranges::count(cells, 0.0, &Cell::count) > 0) caption += " Grey: no finite result.";
    return Figure{.name = fmt::format("{}-over-{}-{}", quantity, x.name, y.name),
                  .title = capitalised(heat.label) + (loss ? "" : at_size(survey)),
                  .caption = caption,
                  .x = {.label = x.name, .ticks = cell_ticks(heat.x, x.log)},
                  .y = {.label = y.name, .ticks = cell_ticks(heat.y, y.log)},
                  .heat = heat};
  };
  return {columns.size() * rows.size(), place, draw};
}

View leader_view(const Survey& survey) {
  return growth_view(survey, {.labels = {survey.describe(survey.leader)},
                              .curve_of = [&survey](const Chunk& chunk, std::size_t row) {
                                return near_leader(survey, chunk, row, SIZE_MAX) ? 0 : 1;
                              }});
}

View points_view(const Survey& survey) {
  Family family{.name = "-by-point", .curve_of = [&survey](const Chunk& chunk, std::size_t row) {
                  return (chunk.first_row + row) / survey.sizes.size();
                }};
  for (const auto& point : survey.first_points) family.labels.push_back(survey.describe(point));
  return growth_view(survey, family);
}

View family_view(const Survey& survey, std::size_t dimension) {
  const Dimension& varied = survey.dimensions[dimension];
  Family family = survey.grid ? slice_family(survey, dimension) : pooled_family(varied, dimension);
  family.name = "-by-" + varied.name;
  family.title = ", by " + varied.name;
  return growth_view(survey, family);
}

}  // namespace netfit::report
