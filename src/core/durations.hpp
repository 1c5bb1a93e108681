#pragma once

#include <string_view>

namespace netfit {

/// The seconds in `45s`, `90m`, `1.5h`, `1h30m`, `2d`, `1:30:00` or `1-12:00:00`. A bare number is
/// seconds. Throws an InputError that names `what`, such as an option.
double parse_duration(std::string_view what, std::string_view text);

}  // namespace netfit
