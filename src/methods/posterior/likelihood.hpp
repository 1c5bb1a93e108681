#pragma once

#include "methods/intervals/noise.hpp"
#include "methods/posterior/packing.hpp"

namespace netfit::methods {

/// How likely a target's residuals are, within one combination of listed values.
struct Likelihood {
  /// Independent residuals: one over each standard deviation, and 1 where the residuals share an
  /// unknown scale, which is integrated out. Signed deviances make this the Poisson likelihood.
  Vector weights, unknown;
  /// In their place: sums of the residuals that are uncorrelated and have a variance of 1, as far
  /// as a covariance with so many degrees of freedom can tell.
  Matrix scores;
  double freedom = 0;
  double offset = 0;  ///< makes the combinations comparable

  /// Into numbers whose squares add up to about minus twice the logarithm of the likelihood.
  void whiten(const Vector& residuals, Vector& white) const;
  double log_of(const Vector& white) const;

  void pack(Numbers& task) const;
  static Likelihood unpack(Row& task);
};

/// The target whose residuals the likelihood reads: the counts of a solved model get the poisson
/// loss and their empty bins, whatever the fit's loss was.
problem::Target sampled_target(const Objective& objective);
bool has_exact_likelihood(const Objective& objective, const ResidualNoise& noise);
Likelihood exact_likelihood(const Objective& objective, const ResidualNoise& noise);

/// A few pieces or texts cannot tell the whole covariance of many residuals. They can tell that of
/// one score for each parameter: the sums that the fit sets to zero.
Likelihood score_likelihood(const ResidualNoise& noise, const Matrix& jacobian);
/// The logarithm of the likelihood ratio of two optima, along the one direction that parts them.
double log_ratio(const ResidualNoise& noise, const Vector& rival, const Vector& best);

}  // namespace netfit::methods
