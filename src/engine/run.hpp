#pragma once

#include <optional>
#include <vector>

#include "engine/engine.hpp"
#include "engine/mpi/ranks.hpp"
#include "engine/scheduling/tuning.hpp"

namespace netfit::engine {

struct RunSetup {
  Tuning tuning;
  std::optional<double> time_limit;
  const EvaluatorFactory& factory;
  const std::vector<TaskSource*>& sources;
  const Hooks& hooks;
};

/// The master's loop, behind Master::run.
Ending run_sources(Ranks& ranks, const RunSetup& setup);

}  // namespace netfit::engine
