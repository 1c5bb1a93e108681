#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <new>

#include "cli/commands.hpp"

namespace netfit::cli {
namespace {

void define_commands([[maybe_unused]] Command& root) {
  // Studies.

  // Data.

  // Models.

  // Clusters.

  // Pictures.
}

ExitStatus complain(ExitStatus status, const char* message) {
  std::fprintf(stderr, "netfit: %s\n", message);
  return status;
}

ExitStatus run_program(int argc, char** argv) noexcept {
  try {
    return Command::dispatch(argc, argv, "netfit", define_commands);
  } catch (const InputError& error) {
    return complain(ExitStatus::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return complain(ExitStatus::failure, "out of memory");
  } catch (const std::exception& error) {
    return complain(ExitStatus::failure, error.what());
  }
}

}  // namespace
}  // namespace netfit::cli

int main(int argc, char** argv) {
  auto status = netfit::cli::run_program(argc, argv);
  if (std::fflush(stdout) != 0) {
    status = netfit::cli::complain(netfit::ExitStatus::failure, "cannot write the output");
  }
  // After a stop, threads may still be inside long tasks, so no destructor may run.
  std::_Exit(static_cast<int>(status));
}
