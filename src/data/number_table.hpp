#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace netfit::data {

struct NumberTable {
  std::vector<std::string> names;            ///< those found, spelt and ordered as asked for
  std::vector<std::vector<double>> columns;  ///< [name][row], all finite
  std::vector<std::size_t> lines;            ///< [row], from 1
  std::size_t header_line = 0;
  std::vector<std::string> other_names;  ///< the header's other columns, which were not read
};

/// Reads the columns called `names`, in any letter case and order, from the bytes of a table as
/// people save them. The table needs a row and at least one of the names. `file` is for messages.
/// Throws InputError with the line.
NumberTable parse_number_table(std::string_view file, std::string_view bytes,
                               const std::vector<std::string>& names);

/// The header of a table whose other rows are numbers.
std::vector<std::string> column_names(std::string_view file, std::string_view bytes);

}  // namespace netfit::data
