#pragma once

#include <string>
#include <string_view>

#include "data/text/text_options.hpp"

namespace netfit::data {

/// Empties the lines outside `wanted`, and those of Project Gutenberg's headers and footers. Line
/// numbers stay those of the file. Lines end with LF.
std::string keep_wanted_lines(std::string_view text, Range wanted);

}  // namespace netfit::data
