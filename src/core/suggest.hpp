#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace netfit {

/// The remedy for an unknown name: "did you mean 'x'?" if one is near, else "use one of x, y".
std::string suggest(std::string_view unknown, const std::vector<std::string>& known);

}  // namespace netfit
