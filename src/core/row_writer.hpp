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
    pending_[filled_++] = value;
    flush_if_full();
  }
  /// Of one row.
  void add(Row values) {
    for (std::size_t i = 0; i < values.size(); ++i) pending_[filled_ + i] = values[i];
    filled_ += values.size();
    flush_if_full();
  }
  void add_text(std::string_view text) {
    Texts& texts = std::get<Texts>(chunk_.columns[filled_++ % chunk_.columns.size()].cells);
    text.empty() ? texts.emplace_back() : texts.emplace_back(text);
    flush_if_full();
  }
  /// Call once, after the last row.
  void finish() {
    if (!flushed_ || filled_ > 0) flush();
  }

 private:
  /// Few enough for a chunk to stay in the processor's cache.
  static constexpr std::size_t rows_per_chunk = 1 << 8;

  void flush_if_full() {
    if (filled_ == pending_.size()) flush();
  }
  template <class Cell>
  void take_column(std::size_t column, std::vector<Cell>& cells) const {
    const std::size_t width = chunk_.columns.size();
    cells.resize(filled_ / width);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      cells[row] = static_cast<Cell>(pending_[row * width + column]);
    }
  }
  void take_column(std::size_t /*column*/, Texts& /*cells*/) const {}
  void flush() {
    for (std::size_t column = 0; column < chunk_.columns.size(); ++column) {
      std::visit([&](auto& cells) { take_column(column, cells); }, chunk_.columns[column].cells);
    }
    sink_(chunk_);
    for (auto& column : chunk_.columns) {
      if (auto* texts = std::get_if<Texts>(&column.cells)) texts->clear();
    }
    filled_ = 0;
    flushed_ = true;
  }

  Table chunk_;
  const TableSink& sink_;
  /// Row after row, since appending to every column in turn would be several times slower.
  Numbers pending_ = Numbers(rows_per_chunk * chunk_.columns.size());
  std::size_t filled_ = 0;
  bool flushed_ = false;
};

}  // namespace netfit
