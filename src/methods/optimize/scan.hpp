#pragma once

#include "methods/optimize/start.hpp"

namespace netfit::methods {

/// Evaluates a Sobol design over the ranges for each combination of listed values, and returns the
/// study's own starts and the best well-separated points. Where every point of a combination
/// fails, its one start has the status no_valid_point.
std::vector<Start> scan(const Predictor& predictor, std::vector<Step>& log);

std::size_t scan_points(const Objective& objective);
std::size_t starts_for_each_combination(const Objective& objective);

}  // namespace netfit::methods
