#pragma once

#include "methods/optimize/predictor.hpp"

namespace netfit::methods {

/// How the residuals would scatter if the data were gathered again. Their covariance is
/// diag(own^2) + common common', a form whose cost grows only as the number of residuals.
struct ResidualNoise {
  Vector own;
  Matrix common;
  /// How well each residual's variance is known, in degrees of freedom.
  Vector freedom;
  Texts sources;  ///< sentences for the user
  /// Whether the misfit can be judged against it.
  bool measures_misfit = true;
  /// Whether its size comes from the model, and so changes with the parameters.
  bool simulated = false;

  /// Of the sums of the residuals that the columns weigh.
  Matrix covariance(const Matrix& weights) const;
  /// The degrees of freedom of one such sum's variance.
  double freedom_of(const Vector& weights) const;
  /// One resampling, as a change of the residuals.
  Vector draw(Random& random) const;
};

/// Of independent targets, whose residuals follow each other.
ResidualNoise stacked(const std::vector<ResidualNoise>& noises);

/// From each block's own noise. `best` is an evaluation of the best point. Simulated noise is that
/// of this point or, given others, the mean over those.
ResidualNoise noise_of(const Predictor& predictor, const Evaluation& best,
                       const std::vector<Numbers>& points = {});

/// How often it simulates the target's measurement, where it must.
std::int64_t simulated_measurements(const Objective& objective);

/// What a fit with this Jacobian leaves of the noise.
struct Misfit {
  double expected_loss = not_a_number;
  double chance = not_a_number;  ///< of a loss as large as the one found
};
Misfit judge_misfit(const ResidualNoise& noise, const Matrix& jacobian, const Evaluation& best);

/// The multiple of a standard error that holds 95%.
double quantile_of(double freedom);

}  // namespace netfit::methods
