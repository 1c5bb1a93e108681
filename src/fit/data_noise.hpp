#pragma once

#include <string>

#include "fit/predictor.hpp"

namespace netfit::fit {

/// How the residuals would scatter if the data were gathered again.
struct DataNoise {
  Matrix covariance;
  /// How well that is known: infinite if it follows from theory.
  double degrees_of_freedom = infinity;
  std::string source;  ///< a sentence for the user
  /// Whether the misfit can be judged against it.
  bool measures_misfit = true;

  /// A curve's single pieces, as offsets of the residuals, and how many neighbours go together.
  std::vector<Vector> pieces;
  std::size_t block = 1;

  /// One resampling, as a change of the residuals.
  Vector draw(Random& random) const;
};

/// `best` is the detailed evaluation of the best point.
DataNoise data_noise(const Predictor& predictor, const Evaluation& best);
DataNoise curve_noise(const Predictor& predictor, const Evaluation& best);

/// How many neighbouring pieces go into one block, from their overlap at the size number `size`.
std::size_t block_length(const data::Curve& curve, std::size_t size, std::size_t pieces);

/// The exact covariance of the mean under the circular block bootstrap, made unbiased for
/// independent pieces.
Matrix block_covariance(const std::vector<Vector>& offsets, std::size_t block);

}  // namespace netfit::fit
