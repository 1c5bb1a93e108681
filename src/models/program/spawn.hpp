#pragma once

#include <sys/types.h>

#include <array>
#include <filesystem>

#include "core/error.hpp"
#include "core/table.hpp"

namespace netfit::models {

/// The program did not get as far as reading a task.
class CannotStart : public Failure {
 public:
  using Failure::Failure;
};

/// Both ends close when it ends, and in any program that is started.
struct Pipe {
  Pipe();
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe();
  static void close_end(int& end);

  int reading = -1, writing = -1;
};

/// Starts a command in `folder`, with `streams` as its only open files and without the variables
/// of an MPI launcher. It joins the process group `group`, or with 0 leads a new one.
/// Throws CannotStart.
pid_t spawn(const Texts& command, const std::filesystem::path& folder, std::array<int, 3> streams,
            pid_t group);

}  // namespace netfit::models
