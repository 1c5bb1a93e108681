#pragma once

#include <string>

#include "data/input/formats.hpp"

namespace netfit::data {

/// The running text of a file in one of `text_formats`, in UTF-8 with LF. Throws InputError.
std::string plain_text(InputFile& file, Format format, Notes& notes);

}  // namespace netfit::data
