#pragma once

#include "models/model.hpp"

/// Parameters that several models share.
namespace netfit::models::parameter {

/// Far above any use, and low enough that no formula overflows.
inline constexpr double largest_factor = 1e12;
inline constexpr double largest_exponent = 20;

Parameter m();
Parameter c0();
Parameter alpha();
Parameter mu(const std::string& event);
Parameter p0(const std::string& event);
Parameter n0(double fallback);
Parameter b();

/// k0, a, b and gamma.
std::vector<Parameter> of_live_dead();

}  // namespace netfit::models::parameter
