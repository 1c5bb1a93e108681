#include "data/text/prose.hpp"

#include <fmt/core.h>
#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.hpp"

namespace netfit::data {
namespace {

using icu::UnicodeString;

constexpr char16_t soft_hyphen = 0x00AD;
constexpr char16_t zero_width_no_break = 0xFEFF;  // the byte order mark
/// Normalising takes time quadratic in the length of a run of marks.
constexpr int most_marks_in_a_row = 100;

std::size_t line_at(const UnicodeString& text, std::int32_t index) {
  return 1 + std::count(text.getBuffer(), text.getBuffer() + index, u'\n');
}

/// Ends every line with LF and drops soft hyphens, across the chunks of one file.
struct ProseBuilder {
  std::string file;
  UnicodeString text;
  char16_t previous = 0;

  [[noreturn]] void refuse(std::string_view message) const {
    throw InputError(file, line_at(text, text.length()), message);
  }
  void append(std::u16string_view chunk) {
    for (const char16_t unit : chunk) {
      if (unit == 0) {
        refuse("a NUL byte: the file is binary, or needs an option such as --encoding utf-16");
      }
      const bool second_of_crlf = unit == u'\n' && previous == u'\r';
      if (unit != soft_hyphen && !second_of_crlf) text.append(unit == u'\r' ? u'\n' : unit);
      previous = unit;
    }
  }
};

UnicodeString decode(const std::string& file, std::string_view bytes, const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  if (U_FAILURE(status) || encoding.empty()) {
    throw InputError(
        fmt::format("--encoding {} is unknown; try latin1, windows-1250, koi8-r, "
                    "gb18030 or utf-16",
                    excerpt(encoding)));
  }
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  ProseBuilder prose{.file = file};
  std::array<char16_t, 4096> chunk{};
  const char* source = bytes.data();
  do {
    status = U_ZERO_ERROR;
    char16_t* end = chunk.data();
    ucnv_toUnicode(converter.getAlias(), &end, chunk.data() + chunk.size(), &source,
                   bytes.data() + bytes.size(), nullptr, 1, &status);
    prose.append({chunk.data(), end});
  } while (status == U_BUFFER_OVERFLOW_ERROR);
  if (U_FAILURE(status)) {
    prose.refuse(
        fmt::format("byte {} of the file is not {}; if the file is text, name its "
                    "encoding with --encoding, such as latin1 or windows-1250",
                    source - bytes.data(), encoding));
  }
  return std::move(prose.text);
}

void check_marks(const std::string& file, const UnicodeString& text) {
  int marks = 0;
  for (std::int32_t at = 0; at < text.length(); at = text.moveIndex32(at, 1)) {
    marks = (U_GET_GC_MASK(text.char32At(at)) & U_GC_M_MASK) != 0 ? marks + 1 : 0;
    if (marks <= most_marks_in_a_row) continue;
    throw InputError(file, line_at(text, at),
                     fmt::format("a letter has more than the limit of {} accents; is this text?",
                                 most_marks_in_a_row));
  }
}

UnicodeString folded(UnicodeString text) {
  UErrorCode status = U_ZERO_ERROR;
  const auto* nfc = icu::Normalizer2::getNFCInstance(status);
  if (U_SUCCESS(status)) text = nfc->normalize(text.toLower(icu::Locale::getRoot()), status);
  if (U_FAILURE(status)) throw Failure(fmt::format("ICU failed: {}", u_errorName(status)));
  return text;
}

bool is_marker(const UnicodeString& line, const UnicodeString& words) {
  std::int32_t at = 0;
  while (line[at] == u' ' || line[at] == u'\t' || line[at] == zero_width_no_break) ++at;
  if (line.compare(at, 3, UnicodeString(u"***")) != 0) return false;
  at += line[at + 3] == u' ' ? 4 : 3;
  return line.compare(at, words.length(), words) == 0;
}

/// Empties the other lines, so that line numbers stay those of the file.
UnicodeString keep_wanted_lines(const UnicodeString& text, Range wanted) {
  const UnicodeString start_marker(u"START OF "), end_marker(u"END OF ");
  UnicodeString kept;
  bool started = false, inside = true;
  std::int64_t number = 1;
  for (std::int32_t begin = 0; begin < text.length(); ++number) {
    const std::int32_t found = text.indexOf(u'\n', begin), end = found < 0 ? text.length() : found;
    const UnicodeString line = text.tempSubStringBetween(begin, end);
    if (is_marker(line, start_marker)) {
      const auto lines_above = static_cast<std::int32_t>(number - 1);
      if (!std::exchange(started, true)) kept = UnicodeString(lines_above, u'\n', lines_above);
      inside = true;
    } else if (is_marker(line, end_marker)) {
      inside = false;
    } else if (inside && number >= wanted.from && number <= wanted.to) {
      kept += line;
    }
    kept += u'\n';
    begin = end + 1;
  }
  return kept;
}

std::int32_t find_phrase(const std::string& file, const UnicodeString& text, std::int32_t from,
                         std::string_view option, const std::string& phrase, Notes& notes) {
  const std::int32_t at = text.indexOf(folded(UnicodeString::fromUTF8(phrase)), from);
  if (at < 0) {
    throw InputError(
        fmt::format("{}: {} {} is not in the part that is read; copy the words from "
                    "one line of the file",
                    file, option, excerpt(phrase)));
  }
  notes.push_back(fmt::format("{}: {} matches on line {}", file, option, line_at(text, at)));
  return at;
}

}  // namespace

UnicodeString read_prose(const std::filesystem::path& file, const TextOptions& options,
                         Notes& notes) {
  const std::string name = file.string();
  UnicodeString text = decode(name, read_file(file, largest_text_bytes), options.encoding);
  text = keep_wanted_lines(text, options.lines);
  check_marks(name, text);
  text = folded(std::move(text));
  std::int32_t begin = 0, end = text.length();
  if (options.start_at) begin = find_phrase(name, text, 0, "--start-at", *options.start_at, notes);
  if (options.stop_at) end = find_phrase(name, text, begin, "--stop-at", *options.stop_at, notes);
  return std::move(text.retainBetween(begin, end));
}

}  // namespace netfit::data
