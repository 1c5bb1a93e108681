#pragma once

#include <optional>
#include <string>

#include "engine/mpi/messages.hpp"
#include "engine/mpi/transport.hpp"

namespace netfit::engine {

/// The other ranks as the master sees them, from its start to its end.
class Ranks {
 public:
  explicit Ranks(Transport& transport) : transport_(transport), count_(transport.ranks()) {}

  /// With the master.
  std::size_t count() const { return count_; }
  bool busy() const { return transport_.busy(); }

  /// Waits for every rank to name its build. Throws InputError if one differs.
  void check_builds(const std::string& build);

  void send(std::size_t rank, const Message& message);
  struct Arrival {
    std::size_t rank;
    Report report;
  };
  /// The next report. Takes note of signals on the way.
  std::optional<Arrival> receive();

  void begin_run(std::size_t threads);
  /// The ranks report what they have finished, and then count as halted.
  void halt();
  bool halted() const { return halts_due_ == 0; }

  /// Lets the ranks leave. Returns when nothing is under way any more.
  void dismiss();

 private:
  void await_halts();

  Transport& transport_;
  std::size_t count_;
  std::size_t halts_due_ = 0;
  bool running_ = false;
};

}  // namespace netfit::engine
