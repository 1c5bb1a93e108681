#include "data/input_file.hpp"

#include <fmt/core.h>
#include <unicode/unistr.h>

#include <utility>

#include "core/error.hpp"
#include "data/input/byte_source.hpp"
#include "data/input/decoder.hpp"

namespace netfit::data {

InputFile::InputFile(const std::filesystem::path& path, const Encoding& encoding)
    : InputFile(path.string(), {}, encoding) {
  source_ = std::make_unique<ByteSource>(name_);
}

InputFile::InputFile(std::string_view name, std::string_view bytes, const Encoding& encoding)
    : name_(name), encoding_(encoding), memory_(bytes) {
  if (encoding) decoder_ = std::make_unique<Decoder>(name_, *encoding);
}

InputFile::~InputFile() = default;

std::string_view InputFile::read() {
  peek();
  return std::exchange(ahead_, {});
}

std::string_view InputFile::peek() {
  while (ahead_.empty()) {
    const std::string_view bytes = next_bytes();
    ahead_ = decoder_ ? decoder_->decode(bytes) : bytes;
    if (bytes.empty()) break;
  }
  return ahead_;
}

std::string_view InputFile::next_bytes() {
  if (source_) return source_->read();
  const std::string_view bytes = memory_.substr(0, chunk_bytes);
  memory_.remove_prefix(bytes.size());
  return bytes;
}

std::string InputFile::read_rest(std::size_t most_bytes) {
  std::string bytes;
  for (auto chunk = read(); !chunk.empty(); chunk = read()) {
    if (bytes.size() + chunk.size() > most_bytes) {
      throw InputError(fmt::format("{} holds more than the limit of {} MiB; is it the right file?",
                                   name_, most_bytes / mebibyte));
    }
    bytes += chunk;
  }
  return bytes;
}

std::string read_file(const std::filesystem::path& path, std::size_t most_bytes) {
  return InputFile(path).read_rest(most_bytes);
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::size_t length = std::min(text.size(), longest);
  const auto inside_character = [&] { return (text[length] & 0xC0) == 0x80; };
  while (length > 0 && length < text.size() && inside_character()) --length;
  std::string shown;  // with U+FFFD for bytes that do not decode
  icu::UnicodeString::fromUTF8({text.data(), static_cast<int>(length)}).toUTF8String(shown);
  for (char& letter : shown) {
    if (static_cast<unsigned char>(letter) < ' ') letter = ' ';
  }
  return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

}  // namespace netfit::data
