#pragma once

#include <filesystem>
#include <string>

namespace netfit::cli {

/// The total Sobol indices of a finished sweep, and what may bias them. Empty if it has none.
std::string sensitivity_text(const std::filesystem::path& folder);

}  // namespace netfit::cli
