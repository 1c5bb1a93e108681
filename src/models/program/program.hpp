// A model that is another program, which answers each line of JSON with one.
#pragma once

#include <filesystem>
#include <map>

#include "models/model.hpp"

namespace netfit::models {

struct Program {
  enum class Gives { edges, words, numbers };

  Texts command;
  std::filesystem::path folder;  ///< the study's
  /// The bytes of its files, by their paths from that folder.
  std::map<std::string, std::string> files;
  Gives gives = Gives::numbers;
  Texts names;            ///< of the numbers
  double time_limit = 0;  ///< seconds for a task; 0 for none
  std::int64_t max_edges = default_max_edges;
};

/// Starts nothing: only evaluating, growing and Model::try_out() do.
ModelPointer program_model(Description description, Program program);

}  // namespace netfit::models
