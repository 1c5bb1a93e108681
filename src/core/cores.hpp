#pragma once

#include <optional>
#include <string>

namespace netfit {

/// The cores that this process is allowed to use; at least one.
int allowed_cores();

/// What `--threads` says, or else allowed_cores(). Throws InputError.
int thread_count(const std::optional<std::string>& threads);

}  // namespace netfit
