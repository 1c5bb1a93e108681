// The names that users give to their own parameters, variables and outputs.
#pragma once

#include "models/model.hpp"

namespace netfit::models {

/// Letters of any script, digits and underscores, and no digit first.
bool is_name(std::string_view text);

/// With each Greek letter written out, so that `ξ_min` and `xi_min` are equal.
std::string latin_spelling(std::string_view name);
/// The Latin spelling of a Greek name or the Greek one of a Latin name; empty if it has none.
std::string other_spelling(std::string_view name);

/// A parameter that may be any number.
Parameter own_parameter(std::string name);

}  // namespace netfit::models
