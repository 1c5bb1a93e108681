#pragma once

#include <array>
#include <complex>

#include "models/citations/rates.hpp"

// What the closed form of `live-dead` tells, for gamma = 1 and a > 0.

namespace netfit::models {

/// k1 and k2, the roots of Eq. 8: k1 is the lower if they are real, or else lies below the axis.
std::array<std::complex<double>, 2> roots_of(const Rates& rates);

/// Eq. 19: L_k is near C (k + k0 - 1)^-attachment_exponent (k + 1)^-death_exponent.
struct TwoPowerLaw {
  explicit TwoPowerLaw(const Rates& rates);

  /// NaN where k + k0 - 1 is not positive.
  double live(double k) const;

  double k0;
  double attachment_exponent;
  double death_exponent;
  /// ln C, the constant of Eq. 7, with which the form becomes exact as k grows. C itself can
  /// overflow.
  double log_constant;
};

}  // namespace netfit::models
