#pragma once

#include <sched.h>

#include <optional>
#include <span>
#include <string>

namespace netfit {

std::string host_name();

/// The cores that this process is allowed to use; at least one.
int allowed_cores();

/// What `--threads` says, or else allowed_cores(). Throws InputError.
int thread_count(const std::optional<std::string>& threads);

/// While it lives, the calling thread and those that it starts may also use the cores of other
/// processes.
class SharedCores {
 public:
  explicit SharedCores(std::span<const pid_t> processes);
  SharedCores(const SharedCores&) = delete;
  ~SharedCores();

 private:
  cpu_set_t own_{};
};

}  // namespace netfit
