#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "results/fit_result.hpp"
#include "store/results_file.hpp"

namespace netfit::results {

/// The one reader of a run's results.
class Run {
 public:
  /// Throws InputError if the folder has no results.
  explicit Run(const std::filesystem::path& folder);

  std::string name, model, target, target_id, study, build;
  Texts parameters;
  std::optional<FitResult> fit;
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

}  // namespace netfit::results
