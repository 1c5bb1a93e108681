#pragma once

#include <optional>

#include "results/fit_result.hpp"

namespace netfit::results {

/// What a sweep found, gathered from the chunks of its summary as they pass.
class SweepResult {
 public:
  struct Point {
    Named<double> values;
    Named<double> at;  ///< the model's variable, if it has one
    double ranked = 0, rms = 0;
  };

  /// `places` are the values of the model's variable, whose column follows the parameters.
  SweepResult(std::size_t parameters, std::size_t places)
      : parameters_(parameters),
        columns_(parameters + (places > 0 ? 1 : 0)),
        rows_per_point_(places > 0 ? places : 1) {}

  void add(const Table& chunk);

  std::uint64_t points() const { return rows_ / rows_per_point_; }
  /// The loss, or else the first thing measured, and its extremes at each point's last row.
  std::string ranked;
  std::optional<Point> lowest, highest;
  /// The points that lack some result, and the first of them.
  std::uint64_t problems = 0;
  Point first_lacking;
  std::string first_problem;

 private:
  Point point_in(const Table& chunk, std::size_t row) const;
  void add_problems(const Table& chunk, const Texts& cells);
  void add_extremes(const Table& chunk, const Numbers& cells);

  std::size_t parameters_, columns_, rows_per_point_;
  std::uint64_t rows_ = 0;
  std::optional<std::uint64_t> last_problem_point_;
};

}  // namespace netfit::results
