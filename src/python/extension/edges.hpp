#pragma once

#include <cstdint>
#include <span>

#include "data/networks/network_builder.hpp"

namespace netfit::python {

/// The simple network of the edges whose ends follow each other in `ends`, all below `bound`.
/// With `isolated` its nodes are 0 to bound - 1. Otherwise they are those that an edge names,
/// numbered as those of a file are. Throws InputError.
data::Network network_of(std::span<const std::int64_t> ends, std::int64_t bound, bool isolated);

}  // namespace netfit::python
