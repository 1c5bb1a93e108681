#include <cstdio>
#include <cstdlib>

#include "cli/program.hpp"
#include "core/complain.hpp"

int main(int argc, char** argv) {
  auto status = netfit::run_or_complain([&] { return netfit::cli::run_command(argc, argv); });
  const bool output_lost = std::fflush(stdout) != 0 || std::ferror(stdout) != 0;
  // A batch script must still learn of a stop, or it would not requeue the job.
  if (output_lost && status != netfit::ExitStatus::stopped) {
    status = netfit::complain(netfit::ExitStatus::failure, "cannot write the output");
  }
  // After a stop, threads may still be inside long tasks, so no destructor may run.
  std::_Exit(static_cast<int>(status));
}
