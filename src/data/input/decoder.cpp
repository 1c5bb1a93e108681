#include "data/input/decoder.hpp"

#include <fmt/core.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "data/input_file.hpp"

namespace netfit::data {

Decoder::Decoder(std::string file, std::string encoding)
    : file_(std::move(file)), encoding_(std::move(encoding)) {
  UErrorCode status = U_ZERO_ERROR;
  converter_.adoptInstead(ucnv_open(encoding_.c_str(), &status));
  if (U_FAILURE(status) || encoding_.empty()) {
    throw InputError(fmt::format(
        "the encoding {} is unknown; try windows-1252, windows-1250, koi8-r, gb18030 or utf-16",
        excerpt(encoding_)));
  }
  ucnv_setToUCallBack(converter_.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  standard_name_ = ucnv_getName(converter_.getAlias(), &status);
}

std::string_view Decoder::decode(std::string_view bytes) {
  constexpr std::size_t most_units_a_byte = 4, held_over = 64;
  if (bytes_before_ == 0 && !bytes.empty()) check_signature(bytes);
  units_.resize(std::max(units_.size(), most_units_a_byte * bytes.size() + held_over));
  UErrorCode status = U_ZERO_ERROR;
  const char* source = bytes.data();
  char16_t* end = units_.data();
  ucnv_toUnicode(converter_.getAlias(), &end, units_.data() + units_.size(), &source,
                 bytes.data() + bytes.size(), nullptr, bytes.empty() ? 1 : 0, &status);
  const std::u16string_view units(units_.data(), end);
  bytes_before_ += source - bytes.data();
  if (U_FAILURE(status)) {
    throw InputError(
        file_, line_after(units),
        fmt::format("byte {} of the file does not decode as {}; if the file is text, {}",
                    bytes_before_, encoding_, encoding_remedy));
  }
  if (!standard_name_.starts_with("UTF")) check_controls(units);
  line_ = line_after(units);
  text_.clear();
  return icu::UnicodeString(0, units.data(), static_cast<std::int32_t>(units.size()))
      .toUTF8String(text_);
}

/// Nearly any bytes decode as UTF-16 or as Latin-1, so a wrong name must be caught here.
void Decoder::check_signature(std::string_view bytes) const {
  UErrorCode status = U_ZERO_ERROR;
  const char* found = ucnv_detectUnicodeSignature(
      bytes.data(), static_cast<std::int32_t>(bytes.size()), nullptr, &status);
  const std::string_view marked = found != nullptr ? found : "";
  if (marked.starts_with("UTF") && marked != "UTF-7" && !marked.starts_with(standard_name_)) {
    throw InputError(fmt::format("{} starts with the byte order mark of {}, so it is not {}; {}",
                                 file_, marked, encoding_, encoding_remedy));
  }
  if (marked.empty() && (standard_name_ == "UTF-16" || standard_name_ == "UTF-32")) {
    throw InputError(
        fmt::format("{0} has no byte order mark, so it does not decode as {1}; if that is its "
                    "encoding, name it as {1}le or {1}be",
                    file_, encoding_));
  }
}

/// No text holds these, and they would cut its words.
void Decoder::check_controls(std::u16string_view units) const {
  const auto* control =
      std::ranges::find_if(units, [](char16_t unit) { return unit >= 0x80 && unit <= 0x9F; });
  if (control == units.end()) return;
  throw InputError(file_, line_after({units.begin(), control}),
                   fmt::format("in the encoding {} the file has the control character U+{:04X}, so "
                               "that is not its encoding; try windows-1252 or UTF-8",
                               encoding_, static_cast<int>(*control)));
}

std::size_t Decoder::line_after(std::u16string_view units) const {
  return line_ + std::ranges::count(units, u'\n');
}

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

}  // namespace netfit::data
