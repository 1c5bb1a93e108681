#include "data/input_file.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "core/error.hpp"

namespace netfit::data {
namespace {

constexpr unsigned chunk_bytes = 1U << 18;

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : name_(path.string()), buffer_(chunk_bytes) {
  gzFile file = gzopen(name_.c_str(), "rbe");
  if (file == nullptr) {
    throw InputError(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
  }
  zlib_file_.reset(file, gzclose);
  gzbuffer(file, chunk_bytes / 2);
}

InputFile::InputFile(std::string_view name, std::string_view bytes) : name_(name), ahead_(bytes) {}

std::string_view InputFile::read() {
  peek();
  return std::exchange(ahead_, {});
}

std::string_view InputFile::peek() {
  if (!ahead_.empty() || !zlib_file_) return ahead_;
  auto* file = static_cast<gzFile>(zlib_file_.get());
  const int count = gzread(file, buffer_.data(), chunk_bytes);
  int status = Z_OK;
  gzerror(file, &status);
  if (status == Z_ERRNO) {
    throw InputError(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
  }
  if (status != Z_OK || count < 0) {
    throw InputError(fmt::format("{}: the gzip data are {}; copy or download the file again", name_,
                                 status == Z_BUF_ERROR ? "cut short (truncated)" : "damaged"));
  }
  ahead_ = std::string_view(buffer_.data(), count);
  return ahead_;
}

std::string read_file(const std::filesystem::path& path, std::size_t most_bytes) {
  InputFile file(path);
  std::string bytes;
  for (auto chunk = file.read(); !chunk.empty(); chunk = file.read()) {
    if (bytes.size() + chunk.size() > most_bytes) {
      throw InputError(fmt::format("{} holds more than the limit of {} MiB; is it the right file?",
                                   file.name(), most_bytes / mebibyte));
    }
    bytes += chunk;
  }
  return bytes;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::size_t length = std::min(text.size(), longest);
  const auto inside_character = [&] { return (text[length] & 0xC0) == 0x80; };
  while (length > 0 && length < text.size() && inside_character()) --length;
  std::string shown(text.substr(0, length));
  for (char& letter : shown) {
    if (static_cast<unsigned char>(letter) < ' ') letter = ' ';
  }
  return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

}  // namespace netfit::data
