#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace netfit::data {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// The limit for tables that are read whole: targets and lists of points.
inline constexpr std::size_t largest_table_bytes = 64 * mebibyte;

/// Sentences for the user about what was read and what was left out.
using Notes = std::vector<std::string>;

/// A stream of bytes from a plain or gzipped file, a pipe, or memory. Throws InputError.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  /// `bytes` must outlive this.
  InputFile(std::string_view name, std::string_view bytes);

  const std::string& name() const { return name_; }
  /// The next bytes, valid until the next call; empty at the end.
  std::string_view read();
  /// What read() will give next.
  std::string_view peek();

 private:
  std::string name_;
  std::shared_ptr<void> zlib_file_;
  std::vector<char> buffer_;
  std::string_view ahead_;
};

/// The whole of a file, unpacked if it is gzip. Throws InputError, naming the file, if it is
/// missing, unreadable, cut short or larger than `most_bytes`.
std::string read_file(const std::filesystem::path& path,
                      std::size_t most_bytes = largest_table_bytes);

/// Users' text for a message: in quotes, shortened, and without control characters.
std::string excerpt(std::string_view text);

}  // namespace netfit::data
