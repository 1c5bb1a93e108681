#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"
#include "data/targets/target_table.hpp"

namespace netfit::data {
namespace {

/// [piece][size]: the row of the table. A table without pieces has one.
using RowGrid = std::vector<std::vector<std::size_t>>;

RowGrid arrange_rows(const TargetTable& table, Sizes& sizes) {
  const auto n = table.whole_numbers("n", 2, largest_size);
  std::map<double, std::map<std::int64_t, std::size_t>> pieces;
  for (std::size_t row = 0; row < n.size(); ++row) {
    const double piece = table.has("piece") ? table.columns.at("piece")[row] : 0;
    const auto [known, fresh] = pieces[piece].emplace(n[row], row);
    if (fresh) continue;
    table.refuse(row, fmt::format("n = {} is repeated from line {}; give each n one row, or number "
                                  "the curves in a column named piece",
                                  n[row], table.lines[known->second]));
  }
  sizes = n;
  std::ranges::sort(sizes);
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  RowGrid grid;
  for (const auto& [piece, rows] : pieces) {
    grid.emplace_back();
    for (const std::int64_t size : sizes) {
      if (!rows.contains(size)) {
        table.refuse(rows.begin()->second,
                     fmt::format("piece {} has no row for n = {}; every piece needs the same sizes",
                                 piece, size));
      }
      grid.back().push_back(rows.at(size));
    }
  }
  return grid;
}

std::vector<std::vector<double>> gather(const std::vector<double>& column, const RowGrid& grid) {
  std::vector<std::vector<double>> values;
  for (const auto& rows : grid) {
    values.emplace_back();
    for (const std::size_t row : rows) values.back().push_back(column[row]);
  }
  return values;
}

Series series_of_pieces(std::vector<std::vector<double>> pieces) {
  Series series;
  for (std::size_t size = 0; size < pieces.front().size(); ++size) {
    Tally tally;
    for (const auto& piece : pieces) tally.add(piece[size]);
    series.mean.push_back(tally.mean());
    if (pieces.size() > 1) series.sem.push_back(tally.sem());
  }
  series.pieces = std::move(pieces);
  return series;
}

bool is_missing(double value) { return std::isnan(value); }

/// Refuses a column with gaps, unless it can be undefined for some networks.
bool is_filled(const TargetTable& table, const std::string& name) {
  const auto& column = table.columns.at(name);
  const auto gap = std::ranges::find_if(column, is_missing);
  if (gap == column.end()) return true;
  const bool can_be_undefined =
      name.starts_with("assortativity") || name.starts_with("transitivity");
  if (can_be_undefined || std::ranges::all_of(column, is_missing)) return false;
  table.refuse(gap - column.begin(),
               name + " is missing or not finite; give it in every row or in none");
}

std::vector<double> given_errors(const TargetTable& table, const std::string& name,
                                 const RowGrid& grid) {
  if (!table.has(name) || !is_filled(table, name)) return {};
  table.require_at_least(name, 0);
  return gather(table.columns.at(name), grid).front();
}

double least_value(graph::Observable observable) {
  if (observable == graph::Observable::aspl) return 1;
  return observable == graph::Observable::assortativity ? -infinity : 0;
}

/// Starts that do not rise belong to several texts or shuffles, and say nothing about overlap.
void take_positions(const TargetTable& table, const RowGrid& grid, Curve& curve) {
  if (table.has("start")) {
    table.require_at_least("start", 0);
    for (const auto& rows : grid) curve.starts.push_back(table.columns.at("start")[rows.front()]);
    if (std::ranges::adjacent_find(curve.starts, std::greater_equal{}) != curve.starts.end()) {
      curve.starts.clear();
      return;
    }
  }
  if (!table.has("words")) return;
  table.require_at_least("words", 1);
  curve.words = gather(table.columns.at("words"), grid);
}

}  // namespace

Curve make_curve(const TargetTable& table, Notes& notes) {
  Curve curve;
  const RowGrid grid = arrange_rows(table, curve.sizes);
  for (const auto observable : curve_observables()) {
    const std::string name(graph::name_of(observable));
    if (!table.has(name)) continue;
    if (!is_filled(table, name)) {
      notes.push_back(fmt::format("{}: left out {}, which has missing values", table.file, name));
      continue;
    }
    table.require_at_least(name, least_value(observable));
    auto values = gather(table.columns.at(name), grid);
    curve.series[observable] =
        table.has("piece") ? series_of_pieces(std::move(values))
                           : Series{values.front(), given_errors(table, name + "_sem", grid)};
  }
  if (table.has("piece")) take_positions(table, grid, curve);
  return curve;
}

}  // namespace netfit::data
