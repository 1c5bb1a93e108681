#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace netfit {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A finite decimal number that fills the text, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// A whole number from 0 to 2^53. `1e4` is one, and `010` is ten.
std::optional<std::int64_t> parse_count(std::string_view text);

/// As parse_count, but throws an InputError that names `what`, such as an option.
std::int64_t require_count(std::string_view what, std::string_view text, std::int64_t least,
                           std::int64_t most);

/// The shortest text that reads back as the same number; `nan`, `inf` and `-inf` otherwise.
void append_number(std::string& out, double value);
std::string format_number(double value);
/// The same for YAML, where readers such as PyYAML take `1e-05` for text.
std::string yaml_number(double value);

}  // namespace netfit
