#pragma once

#include <string>

#include "engine/mpi/transport.hpp"
#include "engine/task_source.hpp"

namespace netfit::engine {

/// The life of a rank other than 0: computes what the master sends, until it is dismissed.
void serve(Transport& transport, const std::string& build, const EvaluatorFactory& factory);

}  // namespace netfit::engine
