#pragma once

#include <cstdio>

#include "models/model.hpp"

namespace netfit::models {

/// Numbers between spaces with no header, which is what igraph's and NetworkX's readers take.
/// Throws Failure.
void print_edge_list(const Network& network, std::FILE* out);

}  // namespace netfit::models
