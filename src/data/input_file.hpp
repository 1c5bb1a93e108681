#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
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

/// A name that ICU knows. Without one, bytes are passed on as they are.
using Encoding = std::optional<std::string>;

/// Ends the messages about bytes that do not decode.
inline constexpr std::string_view encoding_remedy =
    "name its encoding, such as windows-1252 or utf-16, with --encoding (in a study, as the "
    "target's encoding)";

class ByteSource;
class Decoder;

/// A stream of bytes from a plain or gzipped file, a pipe, or memory; in UTF-8, if it is given an
/// encoding. Throws InputError.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path, const Encoding& encoding = {});
  /// `bytes` must outlive this.
  InputFile(std::string_view name, std::string_view bytes, const Encoding& encoding);
  ~InputFile();

  const std::string& name() const { return name_; }
  const Encoding& encoding() const { return encoding_; }
  /// The next bytes, valid until the next call; empty at the end.
  std::string_view read();
  /// What read() will give next: at first, enough to tell the format by.
  std::string_view peek();
  /// All that is left. Refuses more than `most_bytes`.
  std::string read_rest(std::size_t most_bytes);

 private:
  std::string_view next_bytes();

  std::string name_;
  Encoding encoding_;
  std::unique_ptr<Decoder> decoder_;
  std::unique_ptr<ByteSource> source_;
  std::string_view memory_, ahead_;
};

/// The whole of a file, unpacked if it is gzip. Throws InputError, naming the file, if it is
/// missing, unreadable, cut short or larger than `most_bytes`.
std::string read_file(const std::filesystem::path& path,
                      std::size_t most_bytes = largest_table_bytes);

std::string_view without_byte_order_mark(std::string_view text);

/// Users' text for a message: in quotes, shortened, and without control characters.
std::string excerpt(std::string_view text);

}  // namespace netfit::data
