#include "sweep/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sweep/columns.hpp"

namespace netfit::sweep {
namespace {

double number_in(const Column& column, std::size_t row) {
  if (const auto* numbers = std::get_if<Numbers>(&column.cells)) return (*numbers)[row];
  return static_cast<double>(std::get<Counts>(column.cells)[row]);
}

}  // namespace

Findings::Findings(const study::Study& study)
    : study_(&study), rows_per_point_(std::max<std::size_t>(study.sizes.size(), 1)) {
  const auto measured = measured_names(study);
  if (!measured.empty()) ranked_column_ = measured.front();
  if (study.objective) ranked_column_ = "loss";
}

std::vector<double> Findings::point_in(const Table& chunk, std::size_t row) const {
  std::vector<double> point(study_->axes.size());
  for (std::size_t i = 0; i < point.size(); ++i) point[i] = number_in(chunk.columns[i], row);
  return point;
}

void Findings::add(const Table& chunk) {
  add_problems(chunk);
  if (!ranked_column_.empty()) add_extremes(chunk);
  rows_ += chunk.rows();
}

void Findings::add_problems(const Table& chunk) {
  const auto& problems = std::get<Texts>(chunk.find("problem")->cells);
  for (std::size_t row = 0; row < problems.size(); ++row) {
    if (problems[row].empty()) continue;
    const std::uint64_t point = (rows_ + row) / rows_per_point_;
    if (last_problem_point_ == point) continue;
    last_problem_point_ = point;
    if (problems_++ > 0) continue;
    first_problem_ = study_->model->describe(point_in(chunk, row));
    if (const Column* size = chunk.find("n")) {
      first_problem_ += fmt::format(" at n = {}", number_in(*size, row));
    }
    first_problem_ += ": " + problems[row];
  }
}

/// Looks at each point's last row, which has its largest size.
void Findings::add_extremes(const Table& chunk) {
  const auto& values = std::get<Numbers>(chunk.find(ranked_column_)->cells);
  const Column* rms = chunk.find("rms");
  const auto record = [&](std::size_t row) {
    return Record{values[row], rms != nullptr ? number_in(*rms, row) : 0, point_in(chunk, row)};
  };
  const std::size_t first = rows_per_point_ - 1 - rows_ % rows_per_point_;
  for (std::size_t row = first; row < values.size(); row += rows_per_point_) {
    if (std::isnan(values[row])) continue;
    if (!lowest_ || values[row] < lowest_->value) lowest_ = record(row);
    if (!highest_ || values[row] > highest_->value) highest_ = record(row);
  }
}

std::string Findings::extremes_text() const {
  if (!lowest_) return "";
  const auto where = [&](const Record& record) { return study_->model->describe(record.point); };
  if (study_->objective) {
    return fmt::format("  lowest loss {:.6g} (rms {:.3g}) at {}\n", lowest_->value, lowest_->rms,
                       where(*lowest_));
  }
  std::string what = ranked_column_;
  if (!study_->sizes.empty()) what += fmt::format(" at n = {}", study_->sizes.back());
  if (lowest_->point == highest_->point) {
    return fmt::format("  {} is {:.6g} for {}\n", what, lowest_->value, where(*lowest_));
  }
  return fmt::format("  {} goes\n    from {:.6g} for {}\n    to {:.6g} for {}\n", what,
                     lowest_->value, where(*lowest_), highest_->value, where(*highest_));
}

std::string Findings::text() const {
  const std::uint64_t points = rows_ / rows_per_point_;
  std::string text = fmt::format("{}: swept {} over {} point{}\n", study_->name,
                                 study_->model->name, points, points == 1 ? "" : "s");
  text += extremes_text();
  if (problems_ == 1) text += fmt::format("  1 point lacks a result: {}\n", first_problem_);
  if (problems_ > 1) {
    text += fmt::format("  {} points lack a result (see the column problem), such as {}\n",
                        problems_, first_problem_);
  }
  return text;
}

}  // namespace netfit::sweep
