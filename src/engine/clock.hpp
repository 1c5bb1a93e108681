#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "core/numbers.hpp"

namespace netfit::engine {

/// Seconds since the process began.
double uptime();

/// Lets any thread end the sleep of a rank's main thread. A call before the sleep is not lost.
class Notifier {
 public:
  void notify();
  void sleep(double seconds);

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool notified_ = false;
};

/// How long to sleep between looks for MPI messages, since a blocking receive would spin. The
/// pause is a fixed part of the silence so far, so it adds only that part to any wait.
class Backoff {
 public:
  /// Something was sent or received. Nothing more is likely for `lull` seconds.
  void restart(double now, double lull = 0);
  double pause(double now) const;

 private:
  double since_ = 0;
  double lull_ = 0;
};

/// Sleeps between the calls, with such a back-off. Gives up after sleeping for `patience` seconds,
/// so the time for which a job is suspended does not count.
void poll_until(const std::function<bool()>& ready, double patience = infinity);

}  // namespace netfit::engine
