#include "data/tables/edge_doubts.hpp"

#include <fmt/core.h>

#include <set>

#include "core/numbers.hpp"

namespace netfit::data {
namespace {

using NumberGrid = std::vector<std::vector<double>>;

/// Without the names of the rows. Empty unless all the other cells are numbers.
NumberGrid number_grid(const TableLayout& layout) {
  NumberGrid grid;
  for (const Header& row : layout.opening_rows) {
    const bool named = layout.has_row_names() || !parse_number(layout.opening_rows[0][0]);
    grid.emplace_back();
    for (const auto& cell : std::span(row).first(layout.width).subspan(named ? 1 : 0)) {
      const auto number = parse_number(cell);
      if (!number) return {};
      grid.back().push_back(*number);
    }
  }
  return grid;
}

/// Of a large matrix only the top is seen.
bool is_square_matrix(const NumberGrid& grid) {
  constexpr std::size_t wider_than_edge_lists = 50;
  const std::size_t width = grid.front().size();
  if (grid.size() > width || (grid.size() < width && width < wider_than_edge_lists)) return false;
  bool symmetric = true, hollow = true;
  for (std::size_t row = 0; row < grid.size(); ++row) {
    hollow = hollow && grid[row][row] == 0;
    for (std::size_t column = 0; column < row; ++column) {
      symmetric = symmetric && grid[row][column] == grid[column][row];
    }
  }
  return symmetric || hollow;
}

/// Rows such as `0 0` and `1 0` repeat a loop or an edge, as no list of several edges would.
bool is_sparse_matrix(const NumberGrid& grid) {
  std::size_t plain_rows = 0, loops = 0;
  for (const auto& row : grid) {
    const auto is_bit = [](double value) { return value == 0 || value == 1; };
    plain_rows += std::ranges::all_of(row, is_bit) ? 1 : 0;
    loops += row[0] == 0 && row[1] == 0 ? 1 : 0;
  }
  return (grid.size() > 2 && plain_rows == grid.size()) || (loops > 1 && 4 * loops > grid.size());
}

std::set<std::string_view> labels_of(const TableLayout& layout, std::size_t column) {
  std::set<std::string_view> labels;
  for (const Header& row : layout.opening_rows) {
    if (!means_missing(row[column])) labels.insert(row[column]);
  }
  return labels;
}

bool share_labels(const TableLayout& layout, std::size_t one, std::size_t other) {
  return std::ranges::any_of(
      labels_of(layout, one),
      [others = labels_of(layout, other)](auto label) { return others.contains(label); });
}

/// Not weights, signs, dates or attributes.
bool holds_words(const TableLayout& layout, std::size_t column) {
  return std::ranges::any_of(labels_of(layout, column), [](std::string_view cell) {
    return !is_digit(cell.front()) && !contains("+-.{", cell.substr(0, 1));
  });
}

/// As pandas writes a table without its header.
bool starts_with_an_index(const TableLayout& layout) {
  constexpr std::size_t rows_beyond_chance = 10;
  const auto third = labels_of(layout, 2);
  if (!counts_rows(layout.opening_rows) || third.size() < 2) return false;
  if (holds_words(layout, 1)) return holds_words(layout, 2);
  return layout.opening_rows.size() >= rows_beyond_chance && std::ranges::all_of(third, all_digits);
}

/// As `red fox grey owl` or `ann knows bob`, but not `ann bob friend` above `bob cy foe`.
bool has_other_label_columns(const TableLayout& layout) {
  constexpr std::size_t compared_columns = 16;
  if (!holds_words(layout, 0) && !holds_words(layout, 1)) return false;
  for (std::size_t column = 2; column < std::min(layout.width, compared_columns); ++column) {
    if (!holds_words(layout, column)) continue;
    if (!share_labels(layout, 0, 1) || share_labels(layout, 0, column) ||
        share_labels(layout, 1, column)) {
      return true;
    }
  }
  return false;
}

}  // namespace

void refuse_matrix(const TableReader& table) {
  const NumberGrid grid = number_grid(table.layout());
  if (grid.empty() || grid.front().size() < 3) return;
  if (!is_square_matrix(grid) && !is_sparse_matrix(grid)) return;
  table.refuse_header(
      "the table is an adjacency matrix, not an edge list; save it as a list of edges or as Matrix "
      "Market, or give --columns 1,2 if each row is an edge after all");
}

void refuse_doubtful_ends(const TableReader& table) {
  const TableLayout& layout = table.layout();
  if (layout.width < 3) return;
  if (starts_with_an_index(layout)) {
    table.refuse_header(
        "column 1 counts the rows, so it could be an index; give --columns 2,3 if it is, or "
        "--columns 1,2 if it holds an end of each link");
  }
  if (!has_other_label_columns(layout)) return;
  table.refuse_header(fmt::format(
      "the table has {} columns, with words beyond the second, and no header to choose by; give "
      "the two ends as --columns A,B, or if labels hold spaces, put a tab or a comma between them",
      layout.width));
}

}  // namespace netfit::data
