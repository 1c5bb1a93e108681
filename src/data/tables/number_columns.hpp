#pragma once

#include <string>
#include <vector>

#include "data/tables/table_reader.hpp"

namespace netfit::data {

struct WantedColumn {
  std::string name;
  std::size_t position = 0;
  bool usually_whole = false;   ///< tells `4,594` papers from a path length of `4,594`
  bool may_be_missing = false;  ///< an empty cell or `nan` becomes NaN
};

struct NumberColumns {
  std::vector<std::vector<double>> values;  ///< [column][row]
  std::vector<std::size_t> lines;           ///< [row]
};

/// Reads the rest of the table, which must have rows. Decimal commas and marks between thousands
/// are read where the table leaves no doubt about them.
NumberColumns read_number_columns(TableReader& table, const std::vector<WantedColumn>& wanted);

}  // namespace netfit::data
