#pragma once

#include "report/pages/page.hpp"
#include "results/run.hpp"

namespace netfit::report {

/// The data and the model side by side: a fit's table `residuals`, or a sweep's `target`.
class Residuals {
 public:
  explicit Residuals(results::Records rows);

  enum class Target { histogram, curve, figures };
  Target target() const { return target_; }

  /// Those that were mostly fitted, or the others.
  Texts quantities(bool fitted) const;

  /// The data with their errors, and the model.
  Figure comparison(const std::string& quantity) const;
  /// Model over data for all fitted numbers, or else the residuals that the loss sums.
  Figure ratios() const;
  Figure residuals(const std::string& loss) const;
  Figure live_to_dead() const;
  Grid grid() const;

 private:
  Axis x_axis() const;
  double position(const results::Record& row) const;
  template <class Add>
  Figure over_fitted(Figure figure, const Add& add) const;

  results::Records rows_;
  Texts quantities_;
  Target target_ = Target::curve;
};

/// The axes of an observable against the size of the network.
Figure growth_frame(const std::string& quantity);

}  // namespace netfit::report
