#include "models/program/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <mutex>

namespace netfit::models {
namespace {

constexpr std::size_t error_bytes_kept = 1000;
constexpr const char* blanks = " \t\r\n";

/// The leader of the program's process group. It waits for the end of a pipe that netfit holds
/// open, which comes however netfit dies. The kernel's own death signal would miss grandchildren.
constexpr const char* guard_script =
    "trap '' HUP INT TERM USR1 USR2; read -r _; [ -z \"$1\" ] || rm -rf -- \"$1\"; kill -s KILL 0";

/// Closes the pipe at its end.
void read_available(Pipe& pipe, std::string& text) {
  std::array<char, 1 << 16> block;
  const ssize_t count = read(pipe.reading, block.data(), block.size());
  if (count > 0) text.append(block.data(), count);
  if (count == 0) Pipe::close_end(pipe.reading);
}

}  // namespace

std::unique_ptr<Child> Child::start(const Program& program) {
  // A fork would hold open the copy that another thread is writing, which then cannot be run.
  static std::mutex starting;
  const std::lock_guard lock(starting);
  std::unique_ptr<Child> child(new Child(program));
  child->program_ =
      spawn(program.command, child->place_.folder,
            {child->input_.reading, child->output_.writing, child->errors_.writing}, child->guard_);
  Pipe::close_end(child->output_.writing);
  Pipe::close_end(child->errors_.writing);
  return child;
}

// netfit keeps the input's reading end too. So a write never raises SIGPIPE, and it can be seen
// whether a task was read.
Child::Child(const Program& program) : place_(program) {
  fcntl(input_.writing, F_SETFL, O_NONBLOCK);
  guard_ = spawn({"/bin/sh", "-c", guard_script, "guard", place_.temporary}, "/",
                 {lifeline_.reading, lifeline_.reading, lifeline_.reading}, 0);
}

Child::~Child() {
  // A moment in which to see the end of its input, and close its own files.
  Pipe::close_end(input_.writing);
  pollfd output{output_.reading, POLLIN, 0};
  if (program_ > 0 && output_.reading >= 0) poll(&output, 1, 200);
  end();
}

/// Returns the program's wait status.
int Child::end() {
  if (guard_ > 0) kill(-guard_, SIGKILL);
  int status = 0;
  for (pid_t* process : {&guard_, &program_}) {
    if (*process <= 0) continue;
    kill(*process, SIGKILL);
    while (waitpid(*process, &status, 0) < 0 && errno == EINTR) {
    }
    *process = 0;
  }
  return status;
}

bool Child::has_ended() const {
  siginfo_t info{};
  return waitid(P_PID, program_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

/// Moves whatever can move. False if nothing could within that time.
bool Child::transfer(std::string_view& unsent, int milliseconds) {
  std::array<pollfd, 3> pipes{{{output_.reading, POLLIN, 0},
                               {errors_.reading, POLLIN, 0},
                               {unsent.empty() ? -1 : input_.writing, POLLOUT, 0}}};
  if (poll(pipes.data(), pipes.size(), milliseconds) <= 0) return false;
  if (pipes[0].revents != 0) read_available(output_, answer_);
  if (pipes[1].revents != 0) read_available(errors_, error_text_);
  if (pipes[2].revents != 0) {
    unsent.remove_prefix(std::max<ssize_t>(write(input_.writing, unsent.data(), unsent.size()), 0));
  }
  if (error_text_.size() > 2 * error_bytes_kept) {
    error_text_.erase(0, error_text_.size() - 2 * error_bytes_kept);
  }
  return true;
}

void Child::expect_silence(int milliseconds) {
  std::string_view nothing;
  answer_.clear();
  transfer(nothing, milliseconds);
  if (answer_.find_first_not_of(blanks) == std::string::npos) return;
  fail("the program wrote more than one line for a task; send all else to standard error");
}

std::string& Child::ask(std::string_view line, const Limits& limits) {
  // A stray line would be taken for the answer, and each answer for that of the next task.
  if (answers_ > 0) expect_silence(0);
  answer_.clear();
  if (answers_ > 0) error_text_.clear();
  const auto start = std::chrono::steady_clock::now();
  line.remove_prefix(std::max<ssize_t>(write(input_.writing, line.data(), line.size()), 0));
  for (std::size_t searched = 0;;) {
    const bool moved = output_.reading >= 0 && transfer(line, 100);
    if (searched == 0) answer_.erase(0, answer_.find_first_not_of(blanks));
    if (const std::size_t end = answer_.find('\n', searched); end != std::string::npos) {
      ++answers_;
      answer_.erase(std::max(end, answer_.find_last_not_of(blanks) + 1));
      return answer_;
    }
    searched = answer_.size();
    if (searched > limits.bytes) {
      fail(fmt::format("the program's answer passes {} bytes, and so the edge budget",
                       limits.bytes));
    }
    if (output_.reading < 0 || (!moved && has_ended())) fail_unanswered("", false);
    const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - start;
    if (limits.seconds > 0 && waited.count() > limits.seconds) {
      fail_unanswered(fmt::format("passed its time limit of {} s", limits.seconds), true);
    }
    if (limits.while_waiting) limits.while_waiting(waited.count());
  }
}

void Child::fail_unanswered(std::string cause, bool timed_out) {
  std::string_view nothing;
  for (int turn = 0; !timed_out && turn < 32 && errors_.reading >= 0; ++turn) {
    if (!transfer(nothing, 200)) break;
  }
  int unread = 0;
  ioctl(input_.reading, FIONREAD, &unread);
  const int status = end();
  if (!timed_out) {
    cause = WIFSIGNALED(status) ? fmt::format("was ended by signal {} ({})", WTERMSIG(status),
                                              strsignal(WTERMSIG(status)))
                                : fmt::format("ended with status {}", WEXITSTATUS(status));
  }
  if (unread == 0) fail("the program " + cause + " and gave no answer");
  try {
    fail("the program " + cause + " before it read " +
         (answers_ == 0 ? "a task" : "its next task; it must answer line after line"));
  } catch (const Failure& failure) {
    throw CannotStart(failure.what());
  }
}

void Child::fail(std::string_view cause) {
  end();
  std::string text = error_text_.substr(0, error_text_.find_last_not_of(blanks) + 1);
  if (text.size() > error_bytes_kept) {
    std::size_t first = text.size() - error_bytes_kept;
    while ((text[first] & 0xc0) == 0x80) ++first;
    text.replace(0, first, "...");
  }
  throw Failure(text.empty() ? std::string(cause)
                             : fmt::format("{}. Its standard error ends:\n{}", cause, text));
}

}  // namespace netfit::models
