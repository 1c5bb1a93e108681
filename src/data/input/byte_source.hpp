#pragma once

#include <zlib.h>

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace netfit::data {

inline constexpr std::size_t chunk_bytes = std::size_t{1} << 18;

/// The bytes of a file or pipe, unpacked if it is gzip. zlib's own gzread is not used, since it
/// ends without a word where other bytes follow a member. Throws InputError.
class ByteSource {
 public:
  explicit ByteSource(std::string name);
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  ~ByteSource();

  /// A whole chunk, unless the file ends; valid until the next call.
  std::string_view read();

 private:
  bool refill();
  std::string_view unpack();
  [[noreturn]] void refuse_gzip(std::string_view fault) const;

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::vector<char> stored_, unpacked_;
  z_stream stream_{};
  bool packed_ = false, inside_member_ = false;
};

}  // namespace netfit::data
