#pragma once

#include "methods/method.hpp"

namespace netfit::methods {

/// The optimum, and then its intervals.
std::unique_ptr<Method> make_fit(const study::Study& study);

}  // namespace netfit::methods
