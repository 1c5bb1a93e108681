#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/numbers.hpp"
#include "core/table.hpp"
#include "store/results_file.hpp"

namespace netfit::report {

/// What a report shows of fit.yaml.
struct Findings {
  std::string status, verdict, loss, comparison_id;
  double sum_of_squares = not_a_number, simulation_noise = not_a_number;
  double rms = not_a_number;  ///< as a fraction of the data, whatever the loss
  double data_points = not_a_number, free_parameters = not_a_number, papers = not_a_number;
  double aic = not_a_number, bic = not_a_number;
  std::map<std::string, double> unfitted;
  Texts warnings, notes;
};

/// A run's folder, open for reading.
class Run {
 public:
  /// Throws InputError if the folder has no results.
  explicit Run(const std::filesystem::path& folder);

  std::string name, model, target, target_id, study, build;
  Texts parameters;
  std::optional<Findings> fit;
  /// Why the results may be out of date.
  Texts warnings;

  /// An absent table reads as an empty one.
  Table table(const std::string& table_name) const;
  /// For tables of any length. Reads the wanted columns that exist, or all if none is named.
  void stream(const std::string& table_name, const Texts& wanted, const TableSink& sink) const;

 private:
  store::ResultsFile results_;
  Texts tables_;
};

/// A column by its name; an absent one reads as NaN, or as empty text.
Numbers numbers_in(const Table& table, std::string_view name);
Texts texts_in(const Table& table, std::string_view name);

/// In the order of first appearance.
Texts distinct(const Texts& texts);

}  // namespace netfit::report
