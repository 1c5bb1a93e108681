#pragma once

// What the writer and the reader of results.h5 share. Private to the store.

#include <hdf5.h>

#include <cerrno>
#include <cstdint>
#include <string>
#include <utility>

#include "core/table.hpp"

namespace netfit::store::h5 {

/// Columns are written, read and checksummed in pieces of this many rows.
inline constexpr hsize_t piece_rows = 1 << 15;
inline constexpr const char* checksum_attribute = "checksum";

/// Each thread must ask for this.
inline void silence_errors() { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); }

/// A call of the library failed.
struct Error {
  int cause = 0;  ///< errno just afterwards
};

template <class Status>
Status checked(Status status) {
  if (status < 0) throw Error{errno};
  return status;
}

/// Owns an identifier of any kind.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }
  /// A full disk may show only here.
  void close() { checked(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

 private:
  hid_t id_;
};

/// How netfit opens every file. Call it before anything else of the library.
Handle file_access();
/// UTF-8 of any length.
Handle text_type();
Handle type_of(const Column& column);
Handle space_of(hsize_t rows);
Handle rows_of(hid_t dataset, hsize_t first, hsize_t count);

/// Folds the next piece of a column into its checksum.
std::uint64_t with_piece(std::uint64_t checksum, const Column& piece);

}  // namespace netfit::store::h5
