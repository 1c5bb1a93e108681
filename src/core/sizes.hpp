#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace netfit {

/// Network sizes, rising and distinct.
using Sizes = std::vector<std::int64_t>;

inline constexpr std::int64_t largest_size = 1'000'000'000;
inline constexpr std::int64_t most_sizes_per_decade = 1000;

/// from * 10^(j / per_decade), rounded, and `to` itself as the last.
Sizes log_spaced_sizes(std::int64_t from, std::int64_t to, std::int64_t per_decade);

/// `10,100,1000` or `FROM:TO:PER_DECADE`. Throws InputError.
Sizes parse_sizes(std::string_view text);

}  // namespace netfit
