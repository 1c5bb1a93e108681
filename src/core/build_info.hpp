#pragma once

#include <string>

namespace netfit {

/// The version and commit, such as `0.1.0+1dbffdd2a9c3`. Uncommitted changes to the sources add
/// `.modified.` and a checksum of them.
std::string build_id();

}  // namespace netfit
