#include "core/random.hpp"

#include <cmath>
#include <numbers>

namespace netfit {
namespace {

constexpr std::uint64_t golden_step = 0x9e3779b97f4a7c15;

std::uint64_t absorb(std::uint64_t key, std::uint64_t word) {
  return scramble(scramble(key + golden_step) ^ word);
}

}  // namespace

Random::Random(std::uint64_t key) {
  for (auto& word : state_) {
    key += golden_step;
    word = scramble(key);
  }
}

double Random::normal() {
  const double radius = std::sqrt(-2 * std::log1p(-uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

/// By inversion, outwards from the mode, so that the cost grows as the root of the mean.
double Random::poisson(double mean) {
  if (!(mean > 0)) return 0;
  const double mode = std::floor(mean);
  int sign = 0;
  double up = std::exp(mode * std::log(mean) - mean - lgamma_r(mode + 1, &sign)), down = up;
  double rest = uniform() - up;
  for (double step = 1; rest >= 0 && up > 0; ++step) {
    up *= mean / (mode + step);
    rest -= up;
    if (rest < 0) return mode + step;
    down *= std::fdim(mode + 1, step) / mean;
    rest -= down;
    if (rest < 0) return mode - step;
  }
  return mode;
}

Random point_stream(std::uint64_t seed, std::span<const double> values, std::uint64_t replicate) {
  std::uint64_t key = absorb(1, seed);
  // Adding zero turns -0 into 0, which is the same point.
  for (const double value : values) key = absorb(key, std::bit_cast<std::uint64_t>(value + 0.0));
  return Random(absorb(key, replicate));
}

Random common_stream(std::uint64_t seed, std::uint64_t purpose, std::uint64_t replicate) {
  return Random(absorb(absorb(absorb(2, seed), purpose), replicate));
}

}  // namespace netfit
