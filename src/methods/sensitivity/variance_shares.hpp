#pragma once

#include "methods/sensitivity/responses.hpp"

namespace netfit::methods {

/// The Sobol indices of one quantity, by Jansen's estimators, gathered a base point at a time.
/// Each is a share of the whole variance, which includes the noise.
class VarianceShares {
 public:
  struct Share {
    double value = not_a_number, variance = not_a_number;
  };

  explicit VarianceShares(std::size_t factors) : parts_(2 * factors + 1) {}

  /// The points of one base point, as Points orders them, and a finite response at each.
  void add(std::span<const Numbers> points, std::span<const Response> responses);

  double base_points() const { return count_; }
  /// By more than rounding does.
  bool varies() const;
  Share first(std::size_t factor) const { return share(2 * factor); }
  Share total(std::size_t factor) const { return share(2 * factor + 1); }
  Share noise() const { return share(parts_.size() - 1); }

 private:
  /// Of a term, of its square, and of its product with the term of the whole variance.
  struct Sums {
    long double terms = 0, squares = 0, products = 0;
  };
  Share share(std::size_t part) const;

  std::vector<Sums> parts_;
  Sums whole_;
  long double squared_values_ = 0;
  double count_ = 0;
};

}  // namespace netfit::methods
