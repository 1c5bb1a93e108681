#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

namespace netfit {

/// The SplitMix64 finaliser.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// xoshiro256++ (Blackman and Vigna). The standard distributions differ between library versions,
/// so every draw in netfit comes from here. Stored results depend on these exact streams.
class Random {
 public:
  explicit Random(std::uint64_t key);

  std::uint64_t next() {
    const std::uint64_t result = std::rotl(state_[0] + state_[3], 23) + state_[0];
    const std::uint64_t shifted = state_[1] << 17;
    state_[2] ^= state_[0];
    state_[3] ^= state_[1];
    state_[1] ^= state_[2];
    state_[0] ^= state_[3];
    state_[2] ^= shifted;
    state_[3] = std::rotl(state_[3], 45);
    return result;
  }

  /// Uniform on [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  /// Standard normal, by Box and Muller.
  double normal();
  /// A count with this mean.
  double poisson(double mean);

  /// Exactly uniform on 0 .. bound-1, by Lemire's multiply-and-reject.
  std::uint64_t below(std::uint64_t bound) {
    __extension__ using Wide = unsigned __int128;
    Wide product = static_cast<Wide>(next()) * bound;
    if (static_cast<std::uint64_t>(product) < bound) [[unlikely]] {
      const std::uint64_t threshold = -bound % bound;
      while (static_cast<std::uint64_t>(product) < threshold) {
        product = static_cast<Wide>(next()) * bound;
      }
    }
    return static_cast<std::uint64_t>(product >> 64);
  }

 private:
  std::array<std::uint64_t, 4> state_{};
};

/// The stream of one replicate of one point: used by sweeps, `eval`, `grow` and a fit's verdict.
Random point_stream(std::uint64_t seed, std::span<const double> values, std::uint64_t replicate);

/// A stream that all points share, so that a search compares them on common random numbers.
/// Streams of different `purpose` are independent.
Random common_stream(std::uint64_t seed, std::uint64_t purpose, std::uint64_t replicate);

}  // namespace netfit
