#pragma once

#include <string>
#include <string_view>

namespace netfit {

/// The text as one word that a POSIX shell takes literally; in quotes only if it needs them.
std::string shell_word(std::string_view text);

}  // namespace netfit
