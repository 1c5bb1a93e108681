#include "core/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <thread>

#include "core/numbers.hpp"

namespace netfit {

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

}  // namespace netfit
