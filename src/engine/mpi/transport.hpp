#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "core/error.hpp"

namespace netfit::engine {

struct Packet {
  std::size_t from = 0;
  std::string bytes;
};

/// Carries bytes between ranks, in order for each pair. No call waits for another rank.
/// This base class is a world of one rank.
class Transport {
 public:
  virtual ~Transport() = default;

  virtual std::size_t rank() const { return 0; }
  virtual std::size_t ranks() const { return 1; }
  virtual void send(std::size_t /*to*/, std::string /*bytes*/) {}  // NOLINT(performance-*)
  /// Also moves along what is under way in either direction.
  virtual std::optional<Packet> receive() { return std::nullopt; }
  /// Whether a packet is under way that needs more calls of receive() on this rank.
  virtual bool busy() const { return false; }
  /// Ends all ranks without their help, and has the launcher exit with `status`.
  virtual void abort(ExitStatus /*status*/) {}
};

/// Initialises MPI, which the destructor finalises. Once in a process.
std::unique_ptr<Transport> connect_by_mpi();

}  // namespace netfit::engine
