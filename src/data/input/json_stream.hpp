#pragma once

#include <string_view>

#include "core/error.hpp"
#include "data/input_file.hpp"

namespace netfit::data {

/// An InputFile as RapidJSON's stream concept, which fixes the names.
class JsonStream {
 public:
  using Ch = char;

  explicit JsonStream(InputFile& file)
      : file_(file), chunk_(without_byte_order_mark(file.read())) {}

  Ch Peek() const { return chunk_.empty() ? '\0' : chunk_.front(); }
  Ch Take() {
    if (chunk_.empty()) return '\0';
    const char letter = chunk_.front();
    line_ += letter == '\n' ? 1 : 0;
    ++taken_;
    chunk_.remove_prefix(1);
    if (chunk_.empty()) refill();
    return letter;
  }
  std::size_t Tell() const { return taken_; }
  // Only for parsing in place.
  Ch* PutBegin() { return nullptr; }
  void Put(Ch /*letter*/) {}
  std::size_t PutEnd(Ch* /*begin*/) { return 0; }

  bool ended() const { return chunk_.empty(); }
  std::size_t line() const { return line_; }
  /// A value has ended.
  void mark_progress() { progress_ = taken_; }
  [[noreturn]] void refuse(std::string_view message) const {
    throw InputError(file_.name(), line_, message);
  }

 private:
  void refill() {
    constexpr std::size_t longest_value = 16 * mebibyte;
    if (taken_ - progress_ > longest_value) {
      refuse("a JSON value is longer than the limit of 16 MiB; are these records of papers?");
    }
    chunk_ = file_.read();
  }

  InputFile& file_;
  std::string_view chunk_;
  std::size_t line_ = 1, taken_ = 0, progress_ = 0;
};

}  // namespace netfit::data
