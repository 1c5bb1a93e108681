// Logarithms took a quarter of the time of a solved point, so four are taken at once here. Each is
// worked out to more digits than a number holds. Where those show how it must round, it is the very
// number that std::log gives, and the few that are in doubt are left to std::log (Ziv's test).
#include "problem/deviance.hpp"

#include <array>
#include <cstring>
#include <limits>

#include "core/numbers.hpp"
#include "graph/with_vectors.hpp"

namespace netfit::problem {
namespace {

constexpr std::size_t lanes = 4;
using Lanes [[gnu::vector_size(lanes * sizeof(double))]] = double;
using Bits [[gnu::vector_size(sizeof(Lanes))]] = std::uint64_t;
/// A logarithm as the sum of two numbers. The first is so short that it adds and scales exactly.
using Halves [[gnu::vector_size(2 * sizeof(double))]] = double;

constexpr int fraction_bits = 52, known_bits = 10, other_bits = fraction_bits - known_bits;
constexpr std::size_t known_count = 1 << known_bits;
/// Above the errors before rounding of this logarithm and of the C library's together.
constexpr double doubt = 0x1p-60;

constexpr Halves halves_of(long double logarithm) {
  constexpr double grain = 0x1p-42;
  const double first = static_cast<double>(static_cast<std::int64_t>(logarithm / grain)) * grain;
  return Halves{first, static_cast<double>(logarithm - first)};
}

/// Of evenly spaced numbers from 1 to 2.
const std::array<Halves, known_count>& known_logarithms() {
  static const auto known = [] {
    std::array<Halves, known_count> table;
    for (std::size_t i = 0; i < known_count; ++i)
      table[i] = halves_of(std::log1p(static_cast<long double>(i) / known_count));
    return table;
  }();
  return known;
}

/// NaN where in doubt.
[[gnu::always_inline]] inline void take_logarithms(const Halves* known, const Lanes& of,
                                                   Lanes& logarithms) {
  constexpr double ln2 = 0x1.62e42fefa38p-1, rest_of_ln2 = 0x1.ef35793c7673p-45;
  const Bits near = (reinterpret_cast<Bits>(of) + (1ULL << (other_bits - 1))) >> other_bits;
  const auto base = reinterpret_cast<Lanes>(near << other_bits);
  const Lanes x = (of - base) / base, square = x * x;
  const Lanes exponent =
      reinterpret_cast<Lanes>(near >> known_bits | reinterpret_cast<Bits>(Lanes{} + 0x1p52)) -
      (0x1p52 + 1023);
  const Bits index = near % known_count;
  const Lanes even = __builtin_shufflevector(known[index[0]], known[index[2]], 0, 1, 2, 3);
  const Lanes odd = __builtin_shufflevector(known[index[1]], known[index[3]], 0, 1, 2, 3);
  const Lanes most = exponent * ln2 + __builtin_shufflevector(even, odd, 0, 4, 2, 6);
  const Lanes rest = x + (exponent * rest_of_ln2 + __builtin_shufflevector(even, odd, 1, 5, 3, 7) +
                          square * (x * (1.0 / 3) - 0.5 + square * (x * 0.2 - 0.25)));
  const Lanes above = most + (rest + doubt), below = most + (rest - doubt);
  const auto sure = (above == below) & (of >= std::numeric_limits<double>::min());
  logarithms = sure ? above : not_a_number;
}

[[gnu::always_inline]] inline double add_deviances(Row predicted, Row observed) {
  const Halves* const known = known_logarithms().data();
  double total = 0;
  std::size_t i = 0;
  while (i + lanes <= observed.size()) {
    Lanes model, data, logarithms;
    std::memcpy(&model, &predicted[i], sizeof model);
    std::memcpy(&data, &observed[i], sizeof data);
    const Lanes ratio = model / data;
    take_logarithms(known, ratio, logarithms);
    const Lanes terms = data == 0 ? 2 * model : 2 * data * (ratio - 1 - logarithms);
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < lanes; ++lane, ++i) {
      if (terms[lane] >= 0) [[likely]] {
        total += terms[lane];
      } else {
        total += deviance(predicted[i], observed[i]);
      }
    }
  }
  for (; i < observed.size(); ++i) total += deviance(predicted[i], observed[i]);
  return total;
}

}  // namespace

double total_deviance(Row predicted, Row observed) {
  return graph::with_vectors([&] { return add_deviances(predicted, observed); });
}

}  // namespace netfit::problem
