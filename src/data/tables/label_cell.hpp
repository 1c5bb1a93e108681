#pragma once

#include <string>
#include <string_view>

#include "data/tables/table_reader.hpp"

namespace netfit::data {

/// A label in the current row, less what saving does to it: accents are composed, no-break spaces
/// are spaces, and `12.0` or `1.2e+01` is `12`. `storage` holds the result if it differs.
std::string_view plain_label(const TableReader& table, std::string_view label,
                             std::string& storage);

/// The plain label in a column. Refuses an empty cell, and a spreadsheet's error.
std::string_view label_in(TableReader& table, std::size_t column, std::string& storage);

}  // namespace netfit::data
