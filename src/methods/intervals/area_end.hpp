// Where a simulated profile levels off near the threshold, a little noise moves its crossing a long
// way, and values well beyond it are nearly as likely. So the interval goes on until only 5% of the
// area under that side of the profile's likelihood is left. For a parabola that is the crossing.
#pragma once

#include "methods/intervals/profile.hpp"

namespace netfit::methods {

/// Of the rise that the test allows: how far a profile is followed for its area.
inline constexpr double followed_rise = 1.5;

/// Points of a profile on one side, from beside its optimum outwards.
using ProfileSide = std::vector<ProfilePoint>;

/// Evenly from `origin` to `last`.
ProfileSide follow(const Profile& profile, const ProfilePoint& origin, const ProfilePoint& last);

/// The end, as a share of the way to the last of evenly spaced points, from their rises over what
/// the test allows. Beyond that point their root is taken to go on as over the outer half.
double end_by_area(const Vector& rises);

/// The point at such a share of the way, but no further than the last.
ProfilePoint point_along(const ProfilePoint& origin, const ProfileSide& side, double share);

}  // namespace netfit::methods
