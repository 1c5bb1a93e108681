#pragma once

#include <array>
#include <string_view>

namespace netfit::study {

// How study files spell each enumeration, in its order.
inline constexpr std::array<std::string_view, 5> design_names{"grid", "sobol", "latin", "list",
                                                              "sensitivity"};
inline constexpr std::array<std::string_view, 4> algorithm_names{"bobyqa", "nelder-mead", "subplex",
                                                                 "cobyla"};
inline constexpr std::array<std::string_view, 4> population_names{"live", "dead", "both", "total"};

template <class Enum, std::size_t Count>
constexpr std::string_view spelled(Enum value, const std::array<std::string_view, Count>& names) {
  return names.at(static_cast<std::size_t>(value));
}

// The keys of a manifest's attachments.
inline constexpr const char* target_attachment = "target";
inline constexpr const char* points_attachment = "points";

}  // namespace netfit::study
