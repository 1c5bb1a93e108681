#pragma once

#include <map>
#include <string>

#include "core/rows.hpp"
#include "core/table.hpp"
#include "study/study.hpp"

namespace netfit::sweep {

/// An empty column for each parameter; whole-number parameters hold counts.
Table parameter_columns(const models::Model& model);

/// Appends a point to the parameter columns of a small table, creating them if need be.
void add_parameters(Table& table, const models::Model& model, models::Values values);

/// Whether the tables say how many pairs of nodes `aspl` left out for lack of a path.
bool counts_unreachable(const models::Model& model, std::span<const graph::Observable> observed);
inline constexpr std::string_view unreachable_name = "unreachable_pairs";

/// The single numbers that one network gives: the moments, or the observables but `degrees`, and
/// last the unreachable pairs, whose spread is not reported.
std::vector<std::string> measured_names(const study::Study& study);

/// The empty columns of the table `summary`.
Table summary_columns(const study::Study& study);

/// The attributes of results.h5.
std::map<std::string, std::string> results_attributes(const study::Study& study);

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
  void finish();

 private:
  /// Few enough for a chunk to stay in the processor's cache.
  static constexpr std::size_t rows_per_chunk = 1 << 9;

  void advance() {
    if (++column_ < chunk_.columns.size()) return;
    column_ = 0;
    if (++rows_ % rows_per_chunk == 0) flush();
  }
  void flush();

  Table chunk_;
  const TableSink& sink_;
  std::size_t column_ = 0, rows_ = 0;
};

}  // namespace netfit::sweep
