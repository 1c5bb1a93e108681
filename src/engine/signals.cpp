#include "engine/signals.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "core/error.hpp"
#include "engine/engine.hpp"

namespace netfit::engine {
namespace {

struct NamedSignal {
  int number;
  const char* name;
};
constexpr std::array<NamedSignal, 6> stop_signals{{{SIGUSR1, "SIGUSR1"},
                                                   {SIGUSR2, "SIGUSR2"},
                                                   {SIGTERM, "SIGTERM"},
                                                   {SIGINT, "SIGINT"},
                                                   {SIGHUP, "SIGHUP"},
                                                   {SIGXCPU, "SIGXCPU"}}};

/// Launchers repeat signals, so only a Ctrl-C that comes this much later means "leave now".
constexpr std::time_t patience_seconds = 3;

std::atomic<int> noted_signal = 0;
std::atomic<std::time_t> first_interrupt = 0;

void on_stop_signal(int signal) {
  note_stop_signal(signal);
  if (signal != SIGINT) return;
  const std::time_t now = std::time(nullptr);
  std::time_t first = 0;
  if (!first_interrupt.compare_exchange_strong(first, now) && now - first >= patience_seconds) {
    std::_Exit(static_cast<int>(ExitStatus::stopped));
  }
}

}  // namespace

void catch_stop_signals() {
  noted_signal = 0;
  first_interrupt = 0;
  struct sigaction action = {};
  action.sa_handler = on_stop_signal;
  action.sa_flags = SA_RESTART;
  for (const auto& [number, name] : stop_signals) {
    struct sigaction before = {};
    sigaction(number, nullptr, &before);
    const bool under_nohup = number == SIGHUP && before.sa_handler == SIG_IGN;
    if (!under_nohup) sigaction(number, &action, nullptr);
  }
  // Ctrl-C also ends a `tee` that reads our output, and that must not prevent the last save.
  std::signal(SIGPIPE, SIG_IGN);
  // Past `ulimit -f` a write must fail, not kill the process.
  std::signal(SIGXFSZ, SIG_IGN);
}

void keep_stop_signals_through(const std::function<void()>& work) {
  std::array<struct sigaction, stop_signals.size()> ours{};
  sigset_t blocked, before;
  sigemptyset(&blocked);
  for (std::size_t i = 0; i < ours.size(); ++i) {
    sigaction(stop_signals[i].number, nullptr, &ours[i]);
    sigaddset(&blocked, stop_signals[i].number);
  }
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  work();
  for (std::size_t i = 0; i < ours.size(); ++i)
    sigaction(stop_signals[i].number, &ours[i], nullptr);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

int stop_signal() { return noted_signal; }

bool stop_signalled() { return stop_signal() != 0; }

void note_stop_signal(int signal) {
  int none = 0;
  if (!noted_signal.compare_exchange_strong(none, signal) && signal == SIGTERM) {
    noted_signal = signal;
  }
}

std::string signal_name(int signal) {
  for (const auto& [number, name] : stop_signals) {
    if (number == signal) return name;
  }
  return "signal " + std::to_string(signal);
}

}  // namespace netfit::engine
