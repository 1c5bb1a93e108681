// Where a round of the survey simulates.
#pragma once

#include "methods/intervals/outline.hpp"
#include "methods/intervals/width_errors.hpp"

namespace netfit::methods {

/// For each candidate and each of its parts.
using Foci = std::vector<std::vector<std::vector<Focus>>>;

/// Shares so many microseconds among the positions and sizes on which the least steady ends rest,
/// by Neyman's rule.
Foci steadying_foci(const Solution& solution, const WidthErrors& errors, double microseconds);

/// Gives the optimum, each end of the outline and the region as a whole at least so much each.
void add_checks(const Part& part, const Vector& optimum, const Outline& outline,
                double microseconds, std::vector<Focus>& foci);

/// An allocation for the loss at a position of the part's own cube.
Allocation allocation_for_loss(const Part& part, const Vector& position);

}  // namespace netfit::methods
