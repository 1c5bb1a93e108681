#pragma once

#include "core/statistics.hpp"
#include "problem/target.hpp"

namespace netfit::problem {

/// Turns the cells of a probe into the model's value for each datum of a target.
class Prediction {
 public:
  /// Data that hold at any place are predicted at `place`.
  Prediction(const Target& target, const models::Probe& probe, std::size_t place = 0);

  /// The others are then not predicted, and counts are scored sooner.
  void keep_only_fitted(const Target& target);

  /// From one replicate. NaN for a datum that the cells do not reach.
  void predict(Row cells, Numbers& predicted) const;
  /// The target's score of that prediction, for cells that reach every place.
  Score score(const Target& target, Row cells, Numbers& scratch) const;
  /// From the mean of several, with its standard error.
  void predict(std::span<const Tally> cells, Numbers& predicted, Numbers& errors) const;

  /// The probe's place at which a datum is predicted, if it is.
  std::size_t place_of(std::size_t datum) const { return places_[datum]; }

 private:
  struct Sum {
    std::size_t datum, cell;  ///< that of its first term
    std::size_t first, end;   ///< into cells_
    double scale;
    /// What one node or paper adds to a bin of a replicate; zero for other data.
    double quantum;
  };

  std::vector<Sum> sums_;
  /// Of each sum, if they are the fitted data of a Poisson loss and each has one term.
  Numbers observed_;
  std::vector<std::size_t> cells_, uncounted_, places_;
};

}  // namespace netfit::problem
