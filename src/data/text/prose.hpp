#pragma once

#include <unicode/unistr.h>

#include "data/input_file.hpp"
#include "data/text/text.hpp"

namespace netfit::data {

/// The part of a file that is to be read: decoded, without soft hyphens, in lower case and NFC.
icu::UnicodeString read_prose(const std::filesystem::path& file, const TextOptions& options,
                              Notes& notes);

}  // namespace netfit::data
