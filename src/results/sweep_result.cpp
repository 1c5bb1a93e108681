#include "results/sweep_result.hpp"

#include <cmath>

namespace netfit::results {
namespace {

double number_in(const Column& column, std::size_t row) {
  if (const auto* numbers = std::get_if<Numbers>(&column.cells)) return (*numbers)[row];
  return static_cast<double>(std::get<Counts>(column.cells)[row]);
}

}  // namespace

SweepResult::Point SweepResult::point_in(const Table& chunk, std::size_t row) const {
  Point point;
  for (std::size_t i = 0; i < columns_; ++i) {
    (i < parameters_ ? point.values : point.at)
        .emplace_back(chunk.columns[i].name, number_in(chunk.columns[i], row));
  }
  if (!ranked.empty()) point.ranked = number_in(*chunk.find(ranked), row);
  if (const Column* rms = chunk.find("rms")) point.rms = number_in(*rms, row);
  return point;
}

void SweepResult::add(const Table& chunk) {
  if (chunk.find("loss") != nullptr) ranked = "loss";
  for (std::size_t i = columns_; i < chunk.columns.size() && ranked.empty(); ++i) {
    if (std::holds_alternative<Numbers>(chunk.columns[i].cells)) ranked = chunk.columns[i].name;
  }
  if (const Column* cells = chunk.find("problem"))
    add_problems(chunk, std::get<Texts>(cells->cells));
  if (!ranked.empty()) add_extremes(chunk, std::get<Numbers>(chunk.find(ranked)->cells));
  rows_ += chunk.rows();
}

void SweepResult::add_problems(const Table& chunk, const Texts& cells) {
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (cells[row].empty()) continue;
    const std::uint64_t point = (rows_ + row) / rows_per_point_;
    if (last_problem_point_ == point) continue;
    last_problem_point_ = point;
    if (problems++ > 0) continue;
    first_lacking = point_in(chunk, row);
    first_problem = cells[row];
  }
}

void SweepResult::add_extremes(const Table& chunk, const Numbers& cells) {
  const std::size_t first = rows_per_point_ - 1 - rows_ % rows_per_point_;
  for (std::size_t row = first; row < cells.size(); row += rows_per_point_) {
    if (std::isnan(cells[row])) continue;
    if (!lowest || cells[row] < lowest->ranked) lowest = point_in(chunk, row);
    if (!highest || cells[row] > highest->ranked) highest = point_in(chunk, row);
  }
}

}  // namespace netfit::results
