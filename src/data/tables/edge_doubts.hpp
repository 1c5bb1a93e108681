#pragma once

#include "data/tables/table_reader.hpp"

namespace netfit::data {

/// Refuses a table whose opening rows are those of a matrix.
void refuse_matrix(const TableReader& table);

/// Refuses a table without a header, if its opening rows suggest that the ends of its links are not
/// the first two columns.
void refuse_doubtful_ends(const TableReader& table);

}  // namespace netfit::data
