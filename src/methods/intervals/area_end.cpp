#include "methods/intervals/area_end.hpp"

#include <numbers>

namespace netfit::methods {
namespace {

double normal_tail(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

/// The mean of the normal density between two values.
double mean_density(double from, double to) {
  constexpr double least_gap = 1e-5;
  if (std::abs(to - from) < least_gap) to = from + least_gap;
  return (normal_tail(from) - normal_tail(to)) / (to - from);
}

/// `roots` are the standard normal values at 0, 1, 2 and so on, and run straight in between.
double area_beyond(const Vector& roots, double place) {
  const Index last = roots.size() - 1;
  const Index middle = last / 2;
  const double slope =
      std::max((roots[last] - roots[middle]) / static_cast<double>(last - middle), 1e-6);
  double area =
      normal_tail(roots[last] + slope * std::fdim(place, static_cast<double>(last))) / slope;
  for (Index i = static_cast<Index>(std::min(place, static_cast<double>(last))); i < last; ++i) {
    const double passed = std::fdim(place, static_cast<double>(i));
    area += (1 - passed) * mean_density(std::lerp(roots[i], roots[i + 1], passed), roots[i + 1]);
  }
  return area;
}

}  // namespace

ProfileSide follow(const Profile& profile, const ProfilePoint& origin, const ProfilePoint& last) {
  constexpr int steps = 6;
  ProfileSide side;
  for (int left = steps; left > 1; --left) {
    const Vector& before = side.empty() ? origin.position : side.back().position;
    side.push_back(profile.at(before + (last.position - before) / left));
  }
  side.push_back(last);
  return side;
}

double end_by_area(const Vector& rises) {
  constexpr double tail_share = 0.05, furthest = 2;
  constexpr int halvings = 36;
  static const double quantile = quantile_of(infinity);
  Vector roots = Vector::Zero(rises.size() + 1);
  for (Index i = 0; i < rises.size(); ++i)
    roots[i + 1] = quantile * std::sqrt(std::fmin(std::fdim(rises[i], 0), 100));
  const double wanted = tail_share * area_beyond(roots, 0);
  double low = 0, high = furthest;
  for (int i = 0; i < halvings; ++i) {
    const double middle = (low + high) / 2;
    (area_beyond(roots, middle * static_cast<double>(rises.size())) > wanted ? low : high) = middle;
  }
  const Index outside =
      std::ranges::find_if(roots, [](double root) { return root > quantile; }) - roots.begin();
  if (outside == roots.size()) return furthest;
  const double crossing = static_cast<double>(outside) -
                          (roots[outside] - quantile) / (roots[outside] - roots[outside - 1]);
  return std::max(high, crossing / static_cast<double>(rises.size()));
}

ProfilePoint point_along(const ProfilePoint& origin, const ProfileSide& side, double share) {
  const double place = share * static_cast<double>(side.size());
  const auto index = static_cast<std::size_t>(place);
  if (index >= side.size()) return side.back();
  ProfilePoint point = side[index];
  const Vector& before = index == 0 ? origin.position : side[index - 1].position;
  point.position = before + (place - static_cast<double>(index)) * (point.position - before);
  return point;
}

}  // namespace netfit::methods
