#pragma once

#include "core/rows.hpp"
#include "core/table.hpp"

namespace netfit {

/// Writes a table of any length, a cell at a time and a row after another, in bounded memory.
class RowWriter {
 public:
  /// `columns` are empty. The sink must outlive the writer.
  RowWriter(Table columns, const TableSink& sink) : chunk_(std::move(columns)), sink_(sink) {}

  /// Into a column of numbers or of counts.
  void add(double value) {
    auto& cells = chunk_.columns[column_].cells;
    if (auto* numbers = std::get_if<Numbers>(&cells)) {
      numbers->push_back(value);
    } else {
      std::get<Counts>(cells).push_back(static_cast<std::int64_t>(value));
    }
    advance();
  }
  void add(Row values) {
    for (const double value : values) add(value);
  }
  void add_text(std::string_view text) {
    std::get<Texts>(chunk_.columns[column_].cells).emplace_back(text);
    advance();
  }
  /// Call once, after the last row.
  void finish() {
    if (rows_ == 0 || rows_ % rows_per_chunk != 0) flush();
  }

 private:
  /// Few enough for a chunk to stay in the processor's cache.
  static constexpr std::size_t rows_per_chunk = 1 << 9;

  void advance() {
    if (++column_ < chunk_.columns.size()) return;
    column_ = 0;
    if (++rows_ % rows_per_chunk == 0) flush();
  }
  void flush() {
    sink_(chunk_);
    for (auto& column : chunk_.columns)
      std::visit([](auto& cells) { cells.clear(); }, column.cells);
  }

  Table chunk_;
  const TableSink& sink_;
  std::size_t column_ = 0, rows_ = 0;
};

}  // namespace netfit
