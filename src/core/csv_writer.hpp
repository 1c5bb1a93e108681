#pragma once

#include <cstdio>
#include <string>

#include "core/table.hpp"

namespace netfit {

/// Numbers keep their full precision. Text that a spreadsheet would run as a formula gets a
/// leading apostrophe.
std::string to_csv(const Table& table, bool with_header = true);

/// Writes the header once, then each chunk. Throws Failure if `out` cannot take it.
TableSink csv_sink(std::FILE* out);

inline void print_csv(const Table& table) { csv_sink(stdout)(table); }

}  // namespace netfit
