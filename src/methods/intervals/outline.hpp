// Where a candidate's emulators must hold.
#pragma once

#include "methods/intervals/solution.hpp"

namespace netfit::methods {

/// For each coordinate, the ends that a candidate's region must hold; none if it is hopeless.
using Outline = std::vector<Ends>;
Outline outline_of(evaluate::Evaluator& evaluator, const Solution& solution, std::size_t index);

bool is_covered(const Candidate& candidate, const Outline& outline);
/// Whether the ends that would be reported lie within their regions.
bool holds_intervals(const Solution& solution);
/// The same for the last points of the profiles that those ends come from.
bool holds_profiles(const Solution& solution);

/// An ellipsoid that holds the outline, and is thick enough to show every slope. It differs from
/// the last by a modest factor, since an emulator says little of what lies beyond it.
Region region_for(const Part& part, const Vector& optimum, const Spread& spread,
                  const Outline& outline, std::size_t round);

}  // namespace netfit::methods
