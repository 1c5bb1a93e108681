#pragma once

namespace netfit {

/// The cores that this process is allowed to use; at least one.
int allowed_cores();

}  // namespace netfit
