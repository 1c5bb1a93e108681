#include "models/texts/urns.hpp"

#include <algorithm>
#include <cmath>

namespace netfit::models {
namespace {

/// Keeps the formulas off 0 / 0.
constexpr double least_discount = 1e-9;

}  // namespace

double UrnShape::groups_after(double draws) const {
  const double d = std::max(discount, least_discount);
  if (draws <= 1) return draws;
  return 1 + (strength + discount) / d * std::expm1(d * std::log1p((draws - 1) / (strength + 1)));
}

double UrnShape::draws_for(double groups) const {
  constexpr double log_of_never = 50;
  const double d = std::max(discount, least_discount);
  const double growth = std::log1p(std::fdim(groups, 1) * d / (strength + discount)) / d;
  return 1 + (strength + 1) * std::expm1(std::min(growth, log_of_never));
}

void FollowerUrns::enlarge(Urn& urn) {
  constexpr std::uint32_t least_room = 4;
  urn.room = std::max(least_room, 2 * urn.room);
  if (used_ + urn.room > store_.size()) store_.resize((used_ + urn.room) * 3 / 2);
  std::copy_n(store_.data() + urn.start, urn.draws, store_.data() + used_);
  urn.start = used_;
  used_ += urn.room;
}

}  // namespace netfit::models
