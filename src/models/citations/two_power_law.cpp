#include "models/citations/two_power_law.hpp"

#include <cmath>
#include <numbers>

#include "core/numbers.hpp"

namespace netfit::models {
namespace {

/// Long, since the constant is a small difference of logarithms as large as k0 ln k0.
using LongComplex = std::complex<long double>;

std::array<LongComplex, 2> long_roots(const Rates& rates) {
  const long double a = rates.slope;
  const long double base = rates.base;
  const long double middle = base + 1 + a;
  const long double discriminant = (base + 1 - a) * (base + 1 - a) - 4 * a * rates.death;
  const LongComplex first = -(middle + std::sqrt(LongComplex(discriminant))) / (2 * a);
  // From the product of the roots, since the usual formula would cancel.
  return {first,
          discriminant < 0 ? std::conj(first) : (base + 1 + rates.death) / (a * first.real())};
}

/// ln |Gamma(z)| for Re z > 0, by Stirling's series; the standard one takes no complex argument.
long double log_abs_gamma(LongComplex z) {
  constexpr long double large = 40;
  long double shifts = 0;
  for (; z.real() < large; z += 1) shifts += std::log(std::abs(z));
  const LongComplex square = z * z;
  const LongComplex series = (1 / 12.0L - (1 / 360.0L - 1 / 1260.0L / square) / square) / z;
  return ((z - 0.5L) * std::log(z) - z + series).real() +
         std::log(2 * std::numbers::pi_v<long double>) / 2 - shifts;
}

double log_constant_of(const Rates& rates) {
  const auto [k1, k2] = long_roots(rates);
  const long double base = rates.base;
  return static_cast<double>(log_abs_gamma(1.0L - k1) + log_abs_gamma(1.0L - k2) -
                             log_abs_gamma(base / rates.slope) - std::log(base + 1 + rates.death));
}

}  // namespace

std::array<std::complex<double>, 2> roots_of(const Rates& rates) {
  const auto [k1, k2] = long_roots(rates);
  // Adding zero turns an imaginary part of -0 into 0.
  const std::complex<double> zero;
  return {std::complex<double>(k1) + zero, std::complex<double>(k2) + zero};
}

TwoPowerLaw::TwoPowerLaw(const Rates& rates)
    : k0(rates.base / rates.slope),
      attachment_exponent(1 + 1 / rates.slope - rates.death / rates.base),
      death_exponent(rates.death / rates.base),
      log_constant(log_constant_of(rates)) {}

double TwoPowerLaw::live(double k) const {
  if (k + k0 - 1 <= 0) return not_a_number;
  return std::exp(log_constant - attachment_exponent * std::log(k + k0 - 1) -
                  death_exponent * std::log(k + 1));
}

}  // namespace netfit::models
