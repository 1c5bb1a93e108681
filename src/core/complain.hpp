#pragma once

#include <functional>
#include <string_view>

#include "core/error.hpp"

namespace netfit {

/// Prints the message on standard error.
void note(std::string_view message);

/// Prints the reason for `status`, and returns it.
ExitStatus complain(ExitStatus status, std::string_view message);

/// Turns whatever `work` throws into a message and the status that goes with it.
ExitStatus run_or_complain(const std::function<ExitStatus()>& work);

}  // namespace netfit
