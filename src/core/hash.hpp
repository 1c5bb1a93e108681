#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace netfit {

/// XXH3, whose values are fixed across machines and versions, so they may be stored.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);
std::uint64_t hash_numbers(std::span<const double> numbers, std::uint64_t seed = 0);

}  // namespace netfit
