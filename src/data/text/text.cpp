// Cuts prose into words.

#include "data/text/text.hpp"

#include <fmt/core.h>
#include <unicode/uchar.h>

#include "core/error.hpp"
#include "data/text/prose.hpp"

namespace netfit::data {
namespace {

/// Segmented Chinese has under two ideographs a word, and a clause has about eight.
constexpr std::size_t most_ideographs_a_word = 4;

bool is_word_character(UChar32 letter) {
  return (U_GET_GC_MASK(letter) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_ND_MASK)) != 0;
}
bool is_hyphen(UChar32 letter) { return letter == u'-' || letter == 0x2010 || letter == 0x2011; }
bool is_apostrophe(UChar32 letter) { return letter == u'\'' || letter == u'’'; }
bool is_dash(UChar32 letter) { return u_charType(letter) == U_DASH_PUNCTUATION; }
bool is_dot(UChar32 letter) { return letter == u'.' || letter == u'…'; }

class WordCutter {
 public:
  WordCutter(const icu::UnicodeString& prose, const TextOptions& options, Text& text)
      : prose_(prose), options_(options), text_(text) {}

  void cut() {
    while (at_ < prose_.length()) {
      word_.remove();
      if (is_word_character(current())) {
        read_word();
      } else if (options_.punctuation) {
        read_mark();
      } else {
        advance();
      }
      if (word_.isEmpty() != 0) continue;
      bytes_.clear();
      text_.words.push_back(text_.vocabulary.add(word_.toUTF8String(bytes_)));
    }
  }

  bool looks_unsegmented() const {
    return 2 * ideographs_ > letters_ && ideographs_ > most_ideographs_a_word * ideograph_words_ &&
           ideograph_words_ > 1;
  }

 private:
  UChar32 current() const { return prose_.char32At(at_); }
  void advance() { at_ += U16_LENGTH(current()); }

  void read_word() {
    const std::size_t ideographs_before = ideographs_;
    for (;; advance()) {
      const UChar32 letter = current();
      if (is_word_character(letter)) {
        word_.append(letter);
        ++letters_;
        if (letter > 0x7F && u_hasBinaryProperty(letter, UCHAR_IDEOGRAPHIC) != 0) ++ideographs_;
        continue;
      }
      const bool joins = is_hyphen(letter) || (options_.apostrophes && is_apostrophe(letter));
      if (!joins || !is_word_character(prose_.char32At(at_ + 1))) break;
      word_.append(is_hyphen(letter) ? u'-' : u'\'');
    }
    if (ideographs_ > ideographs_before) ++ideograph_words_;
  }

  /// Every way of typing a dash or an ellipsis gives the same word.
  void read_mark() {
    const std::int32_t begin = at_;
    const UChar32 mark = current();
    advance();
    if (is_dash(mark)) {
      while (is_dash(current())) advance();
      const bool loose_hyphen =
          is_hyphen(mark) && at_ == begin + 1 &&
          (is_word_character(prose_.char32At(begin - 1)) || is_word_character(current()));
      if (!loose_hyphen) word_.append(u'—');
    } else if (is_dot(mark)) {
      while (is_dot(current())) advance();
      word_.append(at_ == begin + 1 ? mark : u'…');
    } else if (u_hasBinaryProperty(mark, UCHAR_TERMINAL_PUNCTUATION) != 0) {
      word_.append(mark);
    }
  }

  const icu::UnicodeString& prose_;
  const TextOptions& options_;
  Text& text_;
  std::int32_t at_ = 0;
  icu::UnicodeString word_;
  std::string bytes_;
  std::size_t letters_ = 0, ideographs_ = 0, ideograph_words_ = 0;
};

}  // namespace

Text read_text(std::span<const std::filesystem::path> volumes, const TextOptions& options,
               Notes& notes) {
  Text text;
  for (const auto& volume : volumes) {
    text.name += (text.name.empty() ? "" : " + ") + volume.string();
    const std::size_t words_before = text.words.size();
    const icu::UnicodeString prose = read_prose(volume, options, notes);
    WordCutter cutter(prose, options, text);
    cutter.cut();
    if (text.words.size() == words_before) {
      throw InputError(
          fmt::format("{} is empty: the part that is read has no words", volume.string()));
    }
    if (cutter.looks_unsegmented()) {
      throw InputError(
          fmt::format("{} has no spaces between its words, so whole clauses would "
                      "count as words; segment the text first",
                      volume.string()));
    }
  }
  if (text.vocabulary.size() < 2) {
    throw InputError(fmt::format("{} has only one distinct word; a network needs two", text.name));
  }
  return text;
}

}  // namespace netfit::data
