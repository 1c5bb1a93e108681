#pragma once

#include "store/file.hpp"
#include "store/store.hpp"

namespace netfit::store {

/// Writes the tables and attributes as HDF5 into the empty `file`, a piece at a time.
void write_results(const File& file, const Outputs& outputs);

}  // namespace netfit::store
