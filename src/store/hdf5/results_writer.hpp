#pragma once

#include "store/file.hpp"
#include "store/store.hpp"

namespace netfit::store {

/// Writes the tables and attributes as HDF5 into the empty `file` at `path`, a piece at a time.
void write_results(const std::filesystem::path& path, File& file, const Outputs& outputs);

}  // namespace netfit::store
