#include "core/cores.hpp"

#include <sys/utsname.h>

#include <algorithm>
#include <thread>

#include "core/numbers.hpp"

namespace netfit {

std::string host_name() {
  utsname names{};
  uname(&names);
  return names.nodename;
}

int allowed_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

int thread_count(const std::optional<std::string>& threads) {
  constexpr int most_threads = 4096;
  if (!threads) return allowed_cores();
  return static_cast<int>(require_count("--threads", *threads, 1, most_threads));
}

SharedCores::SharedCores(std::span<const pid_t> processes) {
  if (processes.empty() || sched_getaffinity(0, sizeof own_, &own_) != 0) return;
  cpu_set_t all = own_, other;
  for (const pid_t process : processes) {
    if (sched_getaffinity(process, sizeof other, &other) == 0) CPU_OR(&all, &all, &other);
  }
  sched_setaffinity(0, sizeof all, &all);
}

SharedCores::~SharedCores() {
  if (CPU_COUNT(&own_) > 0) sched_setaffinity(0, sizeof own_, &own_);
}

}  // namespace netfit
