#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "data/input_file.hpp"
#include "data/tables/number_columns.hpp"
#include "data/target.hpp"

namespace netfit::data {

/// The columns of a target that netfit uses, under netfit's names for them.
struct TargetTable {
  std::string file;
  std::map<std::string, std::vector<double>> columns;
  std::vector<std::size_t> lines;

  bool has(const std::string& name) const { return columns.contains(name); }
  [[noreturn]] void refuse(std::size_t row, std::string_view message) const {
    throw InputError(file, lines[row], message);
  }
  /// Refuses the first value that is not a whole number in the range.
  std::vector<std::int64_t> whole_numbers(const std::string& name, std::int64_t least,
                                          std::int64_t most) const;
  void require_at_least(const std::string& name, double least) const;
};

/// Reads the wanted columns, and notes a title and the columns that are not `used`.
TargetTable read_columns(TableReader& table, const std::vector<WantedColumn>& wanted,
                         const std::vector<std::size_t>& used, Notes& notes);

/// The observables that a curve can hold, `aspl` first.
std::vector<graph::Observable> curve_observables();

Histogram make_histogram(const TargetTable& table);
Curve make_curve(const TargetTable& table, Notes& notes);
/// From `n,degree,fraction`.
Curve bin_listed_degrees(const TargetTable& table);

}  // namespace netfit::data
