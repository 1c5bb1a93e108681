#pragma once

#include <functional>
#include <string>

#include "engine/engine.hpp"
#include "engine/mpi/transport.hpp"

namespace netfit::engine {

struct Program {
  std::string build;
  EvaluatorFactory factory;
  std::function<ExitStatus(Master&)> lead;
  /// Called on rank 0 if every rank has joined it.
  std::function<void()> joined = [] {};
  /// Called with this rank's status when all that is left is to take leave of the others.
  std::function<void(ExitStatus)> leaving = [](ExitStatus) {};
};

/// What launch() does on each rank, over any transport.
ExitStatus run_rank(Transport& transport, const Program& program);

}  // namespace netfit::engine
