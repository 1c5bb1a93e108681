#include "methods/sensitivity/variance_shares.hpp"

#include <cmath>

namespace netfit::methods {

void VarianceShares::add(std::span<const Numbers> points, std::span<const Response> responses) {
  // Half the squared difference of two points has the mean of the variance that is due to the
  // factors in which they differ, once their noise is taken out. Equal points share their noise.
  const auto gap = [&](std::size_t i, std::size_t j) -> long double {
    if (points[i] == points[j]) return 0;
    const long double difference = responses[i].value - responses[j].value;
    return (difference * difference - responses[i].value_variance - responses[j].value_variance) /
           2;
  };
  long double noise = 0;
  for (const Response& response : responses) noise += response.noise;
  noise /= static_cast<long double>(responses.size());
  const long double between = gap(0, 1), whole = between + noise;
  const auto add_term = [&](Sums& sums, long double term) {
    sums = {sums.terms + term, sums.squares + term * term, sums.products + term * whole};
  };
  for (std::size_t factor = 0; factor + 2 < points.size(); ++factor) {
    add_term(parts_[2 * factor], between - gap(1, factor + 2));
    add_term(parts_[2 * factor + 1], gap(0, factor + 2));
  }
  add_term(parts_.back(), noise);
  add_term(whole_, whole);
  squared_values_ += static_cast<long double>(responses[0].value) * responses[0].value;
  ++count_;
}

bool VarianceShares::varies() const {
  constexpr double rounding = 1e-13;
  return whole_.terms > rounding * rounding * squared_values_;
}

/// A ratio of two means, with its variance by the delta method.
VarianceShares::Share VarianceShares::share(std::size_t part) const {
  const Sums& sums = parts_[part];
  const long double ratio = sums.terms / whole_.terms;
  const long double scatter =
      std::fdim(sums.squares + ratio * ratio * whole_.squares, 2 * ratio * sums.products);
  return {static_cast<double>(ratio),
          static_cast<double>(scatter / (whole_.terms * whole_.terms) * count_ / (count_ - 1))};
}

}  // namespace netfit::methods
