#pragma once

#include <unicode/unistr.h>

#include <filesystem>

#include "data/text/text_options.hpp"

namespace netfit::data {

struct Prose {
  icu::UnicodeString text;
  bool split_into_words = false;  ///< by its format
};

/// The part of a file that is to be read: without markup and joiners, in lower case and NFC.
Prose read_prose(const std::filesystem::path& file, const TextOptions& options, Notes& notes);

}  // namespace netfit::data
