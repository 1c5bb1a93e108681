#pragma once

#include <unicode/unistr.h>

#include "data/text/text_options.hpp"

namespace netfit::data {

/// Where the text goes on, if only white space with a line break follows `at`; otherwise -1.
std::int32_t start_of_next_line(const icu::UnicodeString& text, std::int32_t at);

/// Joins the words that hyphens break across lines, if `rule` says so. Throws InputError if the
/// text has so many that it must be typeset or scanned, and there is no rule.
icu::UnicodeString settle_line_hyphens(const std::string& file, icu::UnicodeString text,
                                       LineHyphens rule, Notes& notes);

}  // namespace netfit::data
