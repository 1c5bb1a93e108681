#include "store/hdf5/handle.hpp"

#include "core/hash.hpp"

namespace netfit::store::h5 {

Handle file_access() {
  // The library's own clean-up crashes after a file has failed to close.
  H5dont_atexit();
  silence_errors();
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // No file is changed once it has its name, and cluster file systems often cannot lock.
  checked(H5Pset_file_locking(access, false, true));
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
  // Whole pieces go straight to and from the disk, so a cache of them would only take memory.
  checked(H5Pset_cache(access, 0, 0, 0, 0));
  return access;
}

Handle text_type() {
  Handle type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, H5T_VARIABLE));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

Handle type_of(const Column& column) {
  if (std::holds_alternative<Texts>(column.cells)) return text_type();
  const bool whole = std::holds_alternative<Counts>(column.cells);
  return Handle(H5Tcopy(whole ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE));
}

Handle space_of(hsize_t rows) { return Handle(H5Screate_simple(1, &rows, nullptr)); }

Handle rows_of(hid_t dataset, hsize_t first, hsize_t count) {
  Handle space(H5Dget_space(dataset));
  checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
  return space;
}

std::uint64_t with_piece(std::uint64_t checksum, const Column& piece) {
  if (const auto* numbers = std::get_if<Numbers>(&piece.cells)) {
    return hash_numbers(*numbers, checksum);
  }
  if (const auto* counts = std::get_if<Counts>(&piece.cells)) {
    const auto bytes = std::as_bytes(std::span(*counts));
    return hash_bytes({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, checksum);
  }
  for (const std::string& text : std::get<Texts>(piece.cells)) {
    // HDF5 ends a text at its first zero byte.
    checksum = text[0] == '\0' ? checksum + 1 : hash_bytes(text.c_str(), checksum);
  }
  return checksum;
}

}  // namespace netfit::store::h5
