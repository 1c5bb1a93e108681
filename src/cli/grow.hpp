#pragma once

#include <cstdint>
#include <string>

#include "cli/model_point.hpp"

namespace netfit::cli::modelling {

/// A point that a sweep used, or the best point of a fit.
struct RunPoint {
  Point point;
  std::int64_t largest_size = 0;
  std::int64_t replicates = most_replicates;  ///< that the run grew, where its study says
};

/// `given` may name the model, and picks among the run's points. Throws InputError.
RunPoint point_of_run(const std::string& folder, const PointArguments& given);

/// Throws InputError for a model that has no networks.
void require_networks(const models::Model& model);

}  // namespace netfit::cli::modelling
