#pragma once

#include <unicode/ucnv.h>

#include <string>
#include <string_view>

namespace netfit::data {

/// Turns the chunks of a file into UTF-8, strictly. Throws InputError.
class Decoder {
 public:
  Decoder(std::string file, std::string encoding);

  /// Empty `bytes` end the file. The result is valid until the next call.
  std::string_view decode(std::string_view bytes);

 private:
  void check_signature(std::string_view bytes) const;
  void check_controls(std::u16string_view units) const;
  std::size_t line_after(std::u16string_view units) const;

  std::string file_, encoding_;
  icu::LocalUConverterPointer converter_;
  std::string_view standard_name_;
  std::u16string units_;
  std::string text_;
  std::size_t bytes_before_ = 0, line_ = 1;
};

bool is_utf8(std::string_view text);

}  // namespace netfit::data
