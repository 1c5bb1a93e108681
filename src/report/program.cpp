#include "report/program.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>

#include "core/error.hpp"
#include "report/text.hpp"

namespace netfit::report {
namespace {

/// A program that hangs must not hold a cluster job until its time limit.
constexpr std::chrono::seconds patience{300};
constexpr std::size_t quoted_bytes = 300;

/// Returns an error number.
int spawn(std::vector<std::string>& command, int output, pid_t& child) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (auto& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

/// Keeps the end of what the program says. False if it is still at work when patience ends.
bool listen_to_end(int from, std::string& said) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + patience;
  std::array<char, 4096> buffer{};
  while (Clock::now() < deadline) {
    pollfd watch{from, POLLIN, 0};
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (poll(&watch, 1, std::max(1, static_cast<int>(left.count()))) <= 0) continue;
    const ssize_t count = read(from, buffer.data(), buffer.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return true;
    said.append(buffer.data(), count);
    if (said.size() > quoted_bytes) said.erase(0, said.size() - quoted_bytes);
  }
  return false;
}

std::string last_line(std::string said) {
  said.erase(said.find_last_not_of(" \n") + 1);
  return one_line(said.substr(said.rfind('\n') + 1));
}

}  // namespace

void run_program(std::vector<std::string> command, std::string_view package) {
  const std::string name = command.front();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw Failure(fmt::format("cannot start {}: {}", name, std::strerror(errno)));
  }
  pid_t child = 0;
  const int error = spawn(command, ends[1], child);
  close(ends[1]);
  std::string said;
  const bool ended = error != 0 || listen_to_end(ends[0], said);
  close(ends[0]);
  if (error == ENOENT) throw Failure(fmt::format("{} was not found; install {}", name, package));
  if (error != 0) throw Failure(fmt::format("cannot start {}: {}", name, std::strerror(error)));

  if (!ended) kill(child, SIGKILL);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (!ended) throw Failure(fmt::format("{} did not finish in {} s", name, patience.count()));
  if (status != 0) {
    throw Failure(fmt::format("{} failed{}{}", name, said.empty() ? "" : ": ", last_line(said)));
  }
}

}  // namespace netfit::report
