#include "core/numbers.hpp"

#include <fmt/compile.h>

#include <charconv>
#include <cmath>

#include "core/error.hpp"

namespace netfit {
namespace {

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  const auto value = parse_whole_text<double>(text);
  if (!value || !std::isfinite(*value)) return std::nullopt;
  return *value + 0.0;  // -0 becomes 0
}

std::optional<std::int64_t> parse_count(std::string_view text) {
  constexpr std::int64_t largest = std::int64_t{1} << 53;
  if (const auto count = parse_whole_text<std::int64_t>(text)) {
    return *count >= 0 && *count <= largest ? count : std::nullopt;
  }
  const auto value = parse_number(text);
  if (!value || *value < 0 || *value > 0x1p53 || *value != std::floor(*value)) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

std::int64_t require_count(std::string_view what, std::string_view text, std::int64_t least,
                           std::int64_t most) {
  const auto count = parse_count(text);
  if (!count || *count < least || *count > most) {
    throw InputError(
        fmt::format("{} is '{}'; give a whole number from {} to {}", what, text, least, most));
  }
  return *count;
}

void append_number(std::string& out, double value) {
  if (std::isnan(value)) {  // its sign bit depends on how it arose
    out += "nan";
    return;
  }
  char text[32];
  out.append(text, fmt::format_to(text, FMT_COMPILE("{}"), value));
}

std::string format_number(double value) {
  std::string text;
  append_number(text, value);
  return text;
}

std::string yaml_number(double value) {
  if (std::isnan(value)) return ".nan";
  if (std::isinf(value)) return value > 0 ? ".inf" : "-.inf";
  std::string text = format_number(value);
  const auto exponent = text.find('e');
  if (exponent != std::string::npos && text.find('.') == std::string::npos) {
    text.insert(exponent, ".0");
  }
  return text;
}

}  // namespace netfit
