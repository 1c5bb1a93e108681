#include "core/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace netfit {

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::uint64_t hash_numbers(std::span<const double> numbers, std::uint64_t seed) {
  return XXH3_64bits_withSeed(numbers.data(), numbers.size_bytes(), seed);
}

}  // namespace netfit
