#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/table.hpp"

namespace netfit::store {

/// Reads a results.h5, without locking it. Throws InputError if it is missing or damaged.
class ResultsFile {
 public:
  explicit ResultsFile(const std::filesystem::path& file);
  ~ResultsFile();

  std::map<std::string, std::string> attributes() const;
  /// Tables and their columns come in the order of writing.
  std::vector<std::string> table_names() const;
  std::vector<std::string> column_names(const std::string& table) const;
  void read(const std::string& table, const TableSink& sink) const;
  /// Only these columns, in this order.
  void read(const std::string& table, const std::vector<std::string>& columns,
            const TableSink& sink) const;
  Table read(const std::string& table) const;

 private:
  struct Open;
  std::unique_ptr<Open> open_;
};

}  // namespace netfit::store
