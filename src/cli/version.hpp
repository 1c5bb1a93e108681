#pragma once

#include <string>

namespace netfit::cli {

/// The build, the vector path in use and the libraries, for --version.
std::string version_text();

}  // namespace netfit::cli
