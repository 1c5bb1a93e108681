// The names and functions that formulas may use.
#pragma once

#include <string_view>

namespace mu {
class Parser;
}

namespace netfit::models {

void define_language(mu::Parser& parser);

/// Whether the formula has a condition, or a function with jumps, kinks or a period; or a
/// difference or a logarithm, which can put a narrow peak far from 0.
bool may_change_suddenly(std::string_view formula);

}  // namespace netfit::models
