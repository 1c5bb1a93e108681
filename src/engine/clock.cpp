#include "engine/clock.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

namespace netfit::engine {
namespace {

const auto process_began = std::chrono::steady_clock::now();

constexpr double shortest_pause = 20e-6;
constexpr double longest_pause = 5e-3, longest_pause_in_lull = 50e-3;
constexpr double part_of_silence = 1.0 / 8;
constexpr double part_of_lull = 1.0 / 10;

}  // namespace

double uptime() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - process_began).count();
}

void Notifier::notify() {
  std::unique_lock lock(mutex_);
  if (std::exchange(notified_, true)) return;
  lock.unlock();
  changed_.notify_one();
}

void Notifier::sleep(double seconds) {
  std::unique_lock lock(mutex_);
  if (seconds > 0) {
    changed_.wait_for(lock, std::chrono::duration<double>(seconds), [this] { return notified_; });
  }
  notified_ = false;
}

void Backoff::restart(double now, double lull) {
  since_ = now;
  lull_ = lull;
}

double Backoff::pause(double now) const {
  return std::max(std::clamp((now - since_) * part_of_silence, shortest_pause, longest_pause),
                  std::min(lull_ * part_of_lull, longest_pause_in_lull));
}

void poll_until(const std::function<bool()>& ready, double patience) {
  Backoff backoff;
  backoff.restart(uptime());
  while (!ready() && patience > 0) {
    const double pause = backoff.pause(uptime());
    std::this_thread::sleep_for(std::chrono::duration<double>(pause));
    patience -= pause;
  }
}

}  // namespace netfit::engine
