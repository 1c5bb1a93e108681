#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <future>

#include "core/error.hpp"
#include "report/drawing/drawing.hpp"
#include "report/output/output.hpp"
#include "report/text.hpp"

namespace netfit::report {
namespace {

/// A program that hangs must not hold a cluster job until its time limit.
constexpr std::chrono::seconds patience{300};
constexpr std::size_t longest_quote = 300;

/// Returns an error number.
int spawn(Texts& command, const std::filesystem::path& log, pid_t& child) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

void run_program(Texts command, std::string_view package) {
  const std::string name = command.front();
  const TemporaryFolder scratch;
  pid_t child = 0;
  const int error = spawn(command, scratch.path / "log", child);
  if (error == ENOENT) throw Failure(fmt::format("{} was not found; install {}", name, package));
  if (error != 0) throw Failure(fmt::format("cannot start {}: {}", name, std::strerror(error)));
  auto ending = std::async(std::launch::async, [child] {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status;
  });
  if (ending.wait_for(patience) == std::future_status::timeout) {
    kill(child, SIGKILL);
    throw Failure(fmt::format("{} did not finish in {} s", name, patience.count()));
  }
  if (ending.get() == 0) return;
  std::string said = file_bytes(scratch.path / "log");
  said.erase(said.find_last_not_of(" \n") + 1);
  throw Failure(fmt::format("{} failed{}{}", name, said.empty() ? "" : ": ",
                            shortened(said.substr(said.rfind('\n') + 1), longest_quote)));
}

}  // namespace netfit::report
