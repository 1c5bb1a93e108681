#pragma once

#include "store/store.hpp"
#include "study/study.hpp"

namespace netfit::methods {

/// One quantity at one point of a sweep.
struct Response {
  double value = not_a_number;  ///< the mean of the replicates
  double value_variance = 0;    ///< its squared standard error
  double noise = 0;             ///< the variance of a single replicate
};

/// What a sweep gives at each of its points.
struct Responses {
  struct Quantity {
    std::string name;
    double at = not_a_number;  ///< the value of the model's variable, if the quantity has one
  };
  std::vector<Quantity> quantities;
  /// Fills one response for each quantity. False if the run has yet to come to this point.
  std::function<bool(models::Values, std::span<Response>)> read;
};

/// From the replicates that a sweep has stored. The arguments must outlive the result.
Responses replicate_responses(const study::Study& study, const models::Probe& probe,
                              const store::Store& store);

}  // namespace netfit::methods
