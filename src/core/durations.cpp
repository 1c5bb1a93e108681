#include "core/durations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "core/error.hpp"
#include "core/numbers.hpp"

namespace netfit {
namespace {

struct TimeUnit {
  std::string_view mark;
  double seconds;
};

constexpr double minute = 60, hour = 60 * minute, day = 24 * hour;
constexpr std::array<TimeUnit, 6> lettered_units{
    {{"d", day}, {"h", hour}, {"min", minute}, {"m", minute}, {"s", 1}, {"ms", 1e-3}}};
constexpr std::array<TimeUnit, 4> clock_units{{{"-", day}, {":", hour}, {":", minute}, {"", 1}}};

/// Numbers, each followed by the mark of a unit; the units must come in their order.
std::optional<double> sum_of_parts(std::string_view text, std::span<const TimeUnit> units) {
  constexpr std::string_view digits = "0123456789.";
  double seconds = 0;
  auto unit = units.begin();
  while (!text.empty()) {
    const std::size_t number_end = std::min(text.find_first_not_of(digits), text.size());
    const std::size_t mark_end = std::min(text.find_first_of(digits, number_end), text.size());
    const auto number = parse_number(text.substr(0, number_end));
    unit = std::ranges::find(unit, units.end(), text.substr(number_end, mark_end - number_end),
                             &TimeUnit::mark);
    if (!number || unit == units.end()) return std::nullopt;
    seconds += *number * unit++->seconds;
    text.remove_prefix(mark_end);
  }
  return seconds;
}

}  // namespace

double parse_duration(std::string_view what, std::string_view text) {
  auto seconds = parse_number(text);
  // 1:30 could be hours or minutes, so a clock time needs all three parts.
  const bool clock = std::ranges::count(text, ':') == 2;
  if (!seconds)
    seconds = clock ? sum_of_parts(text, clock_units) : sum_of_parts(text, lettered_units);
  if (seconds && *seconds > 0) return *seconds;
  throw InputError(fmt::format(
      "{} is '{}'; give a time above zero, such as 45s, 90m, 2h or 1:30:00", what, text));
}

}  // namespace netfit
