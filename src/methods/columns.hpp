// The columns that the tables of all methods share.
#pragma once

#include "core/row_writer.hpp"
#include "core/statistics.hpp"
#include "problem/problem.hpp"

namespace netfit::methods {

/// An empty column for each parameter; whole-number parameters hold counts.
Table parameter_columns(const models::Model& model);
/// Appends a point to the parameter columns of a small table, creating them if need be.
void add_parameters(Table& table, const models::Model& model, models::Values values);
/// Appends an empty column for the model's variable, if it has one.
void add_variable_column(Table& table, const models::Model& model);

/// A model that is neither random nor has a variable gives one row of numbers for a point.
inline bool gives_one_row(const models::Model& model) {
  return !model.random && model.over.empty();
}

/// The single numbers of a summary, and after them the histograms that the targets need.
models::Probe summary_probe(const problem::Problem& problem, const Numbers& at,
                            const models::Outputs& observe);
/// Those of the outputs that are single numbers.
models::Outputs numbers_among(models::Outputs outputs);

/// Appends empty columns for the mean of each output and, with `spread`, its `_sd` and `_sem`.
void add_mean_columns(Table& table, const models::Outputs& outputs, bool spread);
/// `cells` begin with those of the outputs; NaN for any that it lacks.
void add_means(RowWriter& row, const models::Outputs& outputs, std::span<const Tally> cells);

/// The empty table `summary`, for these single numbers.
Table summary_columns(const problem::Problem& problem, const models::Outputs& numbers);

/// Appends the `quantity`, `from` and `to` of a datum.
void add_datum(Table& table, const problem::Target& target, std::size_t datum);

}  // namespace netfit::methods
