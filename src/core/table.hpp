#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace netfit {

using Numbers = std::vector<double>;
using Counts = std::vector<std::int64_t>;
using Texts = std::vector<std::string>;

struct Column {
  std::string name;
  std::variant<Numbers, Counts, Texts> cells;

  std::size_t size() const;
  /// Numbers or counts, as numbers.
  Numbers as_numbers() const;
};

/// Equally long named columns. A missing number is NaN.
struct Table {
  std::vector<Column> columns;

  std::size_t rows() const { return columns.empty() ? 0 : columns.front().size(); }
  /// Null if there is no such column.
  const Column* find(std::string_view name) const;

  /// Append a cell to the named column, which its first cell creates. For small tables.
  void add_number(std::string_view name, double value);
  void add_count(std::string_view name, std::int64_t value);
  void add_text(std::string_view name, std::string value);
};

/// Receives a table of any length as consecutive chunks with the same columns; at least one.
using TableSink = std::function<void(const Table& chunk)>;

}  // namespace netfit
