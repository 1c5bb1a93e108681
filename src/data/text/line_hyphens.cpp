#include "data/text/line_hyphens.hpp"

#include <fmt/core.h>

#include <vector>

#include "core/error.hpp"
#include "data/text/letters.hpp"

namespace netfit::data {
namespace {

constexpr std::size_t most_hyphenated_percent = 2;

/// Transcriptions of old print write the last two.
bool can_break_a_word(char16_t unit) { return is_hyphen(unit) || unit == u'¬' || unit == u'⸗'; }

struct WordBreak {
  std::int32_t hyphen, rest;
};

std::vector<WordBreak> find_word_breaks(const icu::UnicodeString& text) {
  std::vector<WordBreak> breaks;
  for (std::int32_t at = 1; at < text.length(); ++at) {
    if (!can_break_a_word(text[at])) continue;
    const UChar32 before = text.char32At(at - 1);
    if (!is_word_character(before) || u_isdigit(before) != 0) continue;
    const std::int32_t rest = start_of_next_line(text, at + 1);
    if (rest >= 0 && u_isalpha(text.char32At(rest)) != 0) breaks.push_back({at, rest});
  }
  return breaks;
}

std::size_t count_filled_lines(const icu::UnicodeString& text) {
  std::size_t lines = 0;
  bool filled = false;
  for (const char16_t unit : std::u16string_view(text.getBuffer(), text.length())) {
    if (!filled && unit > u' ') ++lines;
    filled = unit != u'\n' && (filled || unit > u' ');
  }
  return lines;
}

}  // namespace

std::int32_t start_of_next_line(const icu::UnicodeString& text, std::int32_t at) {
  bool broken = false;
  for (; at < text.length() && u_isUWhiteSpace(text[at]) != 0; ++at) broken |= text[at] == u'\n';
  return broken ? at : -1;
}

icu::UnicodeString settle_line_hyphens(const std::string& file, icu::UnicodeString text,
                                       LineHyphens rule, Notes& notes) {
  if (rule == LineHyphens::split) return text;
  const auto breaks = find_word_breaks(text);
  if (rule == LineHyphens::unsaid) {
    const std::size_t lines = count_filled_lines(text);
    if (100 * breaks.size() <= most_hyphenated_percent * lines) return text;
    throw InputError(fmt::format(
        "{} is hyphenated: {} of its {} lines end in a hyphen, as in a typeset or scanned text; "
        "give --line-hyphens join to mend those words, or --line-hyphens split to count the halves",
        file, breaks.size(), lines));
  }
  icu::UnicodeString joined(text.length(), 0, 0);
  std::int32_t from = 0;
  for (const auto [hyphen, rest] : breaks) {
    joined.append(text, from, hyphen - from);
    from = rest;
  }
  joined.append(text, from, text.length() - from);
  notes.push_back(fmt::format("{}: words joined across a line's end: {}", file, breaks.size()));
  return joined;
}

}  // namespace netfit::data
