#pragma once

#include "methods/optimize/space.hpp"
#include "methods/posterior/mixture.hpp"

namespace netfit::methods {

/// A target's space as the chains see it, with the shared coordinates first, and its prior.
class SampledSpace {
 public:
  /// Keeps a reference to the study.
  explicit SampledSpace(const study::Study& study);

  Index dimensions() const { return std::ssize(order_); }
  Index shared() const { return shared_; }
  bool is_shared(std::size_t parameter) const;
  /// The first combination with the same shared values.
  std::size_t group_of(std::size_t combination) const;

  /// To and from the order of the search's coordinates.
  void to_search(const Vector& position, Vector& searched) const;
  Vector from_search(const Vector& searched) const;
  /// Every parameter's value.
  void values(const Place& place, Numbers& all) const;

  /// Of the position, up to a constant. Only the first target counts the shared parameters.
  double log_prior(std::size_t target, Row values) const;
  /// How many of its prior's widths each coordinate is from the centre; 0 without one.
  Vector prior_residuals(Row values) const;

 private:
  double prior_residual(std::size_t parameter, double value) const;

  const study::Study& study_;
  Space space_;
  std::vector<Index> order_;
  Index shared_ = 0;
  std::vector<Numbers> combinations_;
};

}  // namespace netfit::methods
