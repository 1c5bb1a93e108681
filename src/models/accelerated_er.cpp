#include <cmath>

#include "core/numbers.hpp"
#include "models/parameters.hpp"

namespace netfit::models {
namespace {

/// Eq. 7 as printed, without the factor 2 of the mean degree.
double accelerated_er_path_length(Values values, std::int64_t size) {
  const double c0 = values[0];
  const double alpha = values[1];
  const double log_size = std::log(static_cast<double>(size));
  const double log_degree = std::log(c0 / (alpha + 1)) + alpha * log_size;
  return log_degree > 0 ? log_size / log_degree : not_a_number;
}

}  // namespace

Model accelerated_er_model() {
  return {.name = "accelerated-er",
          .summary = "The path length of a random graph with accelerated growth, in closed form",
          .parameters = {parameter::c0(), parameter::alpha()},
          .rules = {.path_length = accelerated_er_path_length}};
}

}  // namespace netfit::models
