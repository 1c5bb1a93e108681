#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/table.hpp"
#include "study/study.hpp"

namespace netfit::sweep {

/// What a sweep found, gathered from the chunks of its summary as they pass.
class Findings {
 public:
  explicit Findings(const study::Study& study);

  void add(const Table& chunk);
  /// The points that lack some result.
  std::uint64_t problems() const { return problems_; }
  std::string text() const;

 private:
  struct Record {
    double value = 0;
    double rms = 0;
    std::vector<double> point;
  };
  std::vector<double> point_in(const Table& chunk, std::size_t row) const;
  void add_problems(const Table& chunk);
  void add_extremes(const Table& chunk);
  std::string extremes_text() const;

  const study::Study* study_;
  std::uint64_t rows_per_point_;
  std::string ranked_column_;  ///< the loss, or else the first thing measured; may be empty
  std::uint64_t rows_ = 0, problems_ = 0;
  std::optional<std::uint64_t> last_problem_point_;
  std::string first_problem_;
  std::optional<Record> lowest_, highest_;
};

}  // namespace netfit::sweep
