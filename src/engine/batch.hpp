#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/rows.hpp"

namespace netfit::engine {

/// Tasks of one source, for one worker. A worker is one computing thread, on any rank.
struct Batch {
  std::uint64_t id = 0;
  std::size_t source = 0;
  double expected_seconds = 0;
  std::shared_ptr<const Rows> tasks;
};

struct Fault {
  std::size_t index = 0;  ///< into the report's results, which hold an empty row there
  std::string message;
};

/// What became of the next tasks of a batch. A slow batch comes back in several reports.
struct Report {
  std::size_t worker = 0;
  std::uint64_t batch = 0;
  Rows results;
  std::vector<Fault> faults;
  double seconds = 0;
  std::size_t returned = 0;  ///< tasks from the batch's end, given back unstarted
};

}  // namespace netfit::engine
