#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "engine/mpi/messages.hpp"
#include "engine/mpi/transport.hpp"

namespace netfit::engine {

/// The other ranks as the master sees them, from its start to its end. It waits for none of them
/// beyond a given patience.
class Ranks {
 public:
  explicit Ranks(Transport& transport) : transport_(transport), peers_(transport.ranks()) {}

  /// With the master.
  std::size_t count() const { return peers_.size(); }
  bool busy() const { return transport_.busy(); }
  /// Such as "rank 2 (process 4711 on node7)".
  std::string name(std::size_t rank) const;

  /// The processes of those on the master's host that have been heard from.
  const std::vector<pid_t>& neighbours() const { return neighbours_; }

  /// Waits for the ranks to name their builds and hosts, and returns whether all have. Throws
  /// InputError if a build differs, as does receive() for a rank that names it later.
  bool check_builds(const std::string& build, double patience);

  void send(std::size_t rank, const Message& message);
  struct Arrival {
    std::size_t rank;
    std::optional<Report> report;  ///< if the message was one, and of the present run
  };
  /// The next message. Takes note of signals on the way.
  std::optional<Arrival> receive();

  void begin_run(std::size_t threads);
  /// The ranks report what they have finished, and then count as halted.
  void halt();
  bool halted() const { return halts_due_ == 0; }

  /// Halts the ranks, and returns those that do not answer.
  std::vector<std::size_t> roll_call(double patience);
  /// Lets the ranks leave. Returns when nothing is under way any more.
  void dismiss();

 private:
  struct Peer {
    std::optional<std::string> build;
    std::string process;
    std::size_t halts_due = 0;
  };
  void request_halts();
  void refuse_other_build(std::size_t rank) const;

  Transport& transport_;
  std::string build_;
  std::vector<Peer> peers_;
  std::vector<pid_t> neighbours_;
  std::size_t greeted_ = 0;
  std::size_t halts_due_ = 0;
  bool running_ = false;
};

}  // namespace netfit::engine
