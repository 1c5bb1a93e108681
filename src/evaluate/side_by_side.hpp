#pragma once

#include <cstddef>
#include <functional>

namespace netfit::evaluate {

/// Calls `work` for 0 .. count-1 on threads that mostly wait for the workers, so that their tasks
/// reach the workers together. Then rethrows the first exception, by index.
void side_by_side(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace netfit::evaluate
