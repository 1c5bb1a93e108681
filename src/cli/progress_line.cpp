#include "cli/progress_line.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "core/complain.hpp"
#include "engine/mpi/launcher.hpp"

namespace netfit::cli {
namespace {

constexpr double first_log_line = 5;
constexpr double longest_log_interval = 300;
constexpr std::size_t usual_columns = 80, narrowest_bar = 8, widest_bar = 30;

/// Under a launcher standard error is a pipe to it, so what counts is the launcher's own.
int open_terminal() {
  const char* kind = std::getenv("TERM");
  if (kind != nullptr && std::string_view(kind) == "dumb") return -1;
  if (isatty(STDERR_FILENO) != 0) return fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  struct stat own = {}, parents = {};
  const std::string path = fmt::format("/proc/{}/fd/{}", getppid(), STDERR_FILENO);
  if (!engine::launcher_rank() || fstat(STDERR_FILENO, &own) != 0 || !S_ISFIFO(own.st_mode) ||
      stat(path.c_str(), &parents) != 0 || !S_ISCHR(parents.st_mode)) {
    return -1;
  }
  const int descriptor = open(path.c_str(), O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0 || isatty(descriptor) != 0) return descriptor;
  close(descriptor);
  return -1;
}

std::size_t columns_of(int terminal) {
  winsize size = {};
  return ioctl(terminal, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : usual_columns;
}

/// Not through standard error, of which Open MPI 5 passes on only whole lines.
void draw(int terminal, const std::string& line) { dprintf(terminal, "\r%s\033[K", line.c_str()); }

std::string format_rate(double per_second) {
  if (per_second >= 100) return fmt::format("{:.0f}/s", per_second);
  if (per_second >= 1) return fmt::format("{:.1f}/s", per_second);
  if (per_second * 60 >= 1) return fmt::format("{:.1f}/min", per_second * 60);
  return fmt::format("{:.1f}/h", per_second * 3600);
}

std::string figures_of(const engine::RunProgress& tally) {
  const auto& [done, total, activity, bundled] = tally.progress;
  std::string text = total == 0 ? fmt::format("{} tasks", done)
                                : fmt::format("{}/{} tasks ({}%)", done, total, done * 100 / total);
  const bool measured = tally.computed > 0 && tally.seconds > 0;
  const double rate = measured ? static_cast<double>(tally.computed) / tally.seconds : 0;
  if (measured) text += ", " + format_rate(rate);
  if (tally.over) return text + ", took " + format_duration(tally.seconds);
  if (measured && total > done) {
    text += ", " + format_duration(static_cast<double>(total - done) / rate) + " left";
  } else {
    text += ", " + format_duration(tally.seconds) + " so far";
  }
  return activity.empty() ? text : text + ", " + activity;
}

/// Cuts between UTF-8 characters. None is wider on a terminal than it is long in bytes.
std::string cut_to(std::string text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && (static_cast<unsigned char>(text[bytes]) & 0xC0U) == 0x80U) --bytes;
  text.resize(bytes);
  return text;
}

}  // namespace

std::string format_duration(double seconds) {
  if (seconds < 9.95) return fmt::format("{:.1f} s", seconds);
  const long long whole = std::llround(seconds), minutes = whole / 60, hours = minutes / 60;
  if (minutes == 0) return fmt::format("{} s", whole);
  if (hours == 0) return fmt::format("{} min {} s", minutes, whole % 60);
  if (hours < 24) return fmt::format("{} h {} min", hours, minutes % 60);
  return fmt::format("{} d {} h", hours / 24, hours % 24);
}

std::string describe(const engine::RunProgress& tally, std::optional<std::size_t> columns) {
  const std::string figures = figures_of(tally);
  if (!columns) return tally.name + ": " + figures;
  std::string line = cut_to(tally.name, *columns / 3) + ": ";
  const std::size_t used = line.size() + figures.size() + std::string_view("[]  ").size();
  const auto& [done, total, activity, bundled] = tally.progress;
  if (total > 0 && used + narrowest_bar <= *columns) {
    const std::size_t width = std::min(widest_bar, *columns - used);
    const std::size_t filled = std::min(done, total) * width / total;
    line += '[' + std::string(filled, '#') + std::string(width - filled, '.') + "] ";
  }
  return cut_to(line + figures, *columns - 1);
}

ProgressLine::ProgressLine() : terminal_(open_terminal()), next_(first_log_line) {}

ProgressLine::~ProgressLine() {
  erase();
  if (terminal_ >= 0) close(terminal_);
}

void ProgressLine::show(const engine::RunProgress& tally) {
  if (terminal_ < 0 || tally.over) {
    if (!tally.over && tally.seconds < next_) return;
    erase();
    std::fputs((describe(tally) + '\n').c_str(), stderr);
    next_ = tally.seconds + std::clamp(tally.seconds / 2, first_log_line, longest_log_interval);
  } else {
    draw(terminal_, describe(tally, columns_of(terminal_)));
    drawn_ = true;
  }
}

void ProgressLine::note(const std::string& text) {
  erase();
  netfit::note(text);
}

void ProgressLine::erase() {
  if (drawn_) draw(terminal_, "");
  drawn_ = false;
}

}  // namespace netfit::cli
