#include "engine/mpi/ranks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/cores.hpp"
#include "core/error.hpp"
#include "engine/clock.hpp"
#include "engine/signals.hpp"

namespace netfit::engine {

std::string Ranks::name(std::size_t rank) const {
  const std::string& process = peers_[rank].process;
  return fmt::format("rank {} ({})", rank, process.empty() ? "on an unknown host" : process);
}

bool Ranks::check_builds(const std::string& build, double patience) {
  build_ = build;
  poll_until(
      [this] {
        while (receive()) continue;
        return greeted_ + 1 == count();
      },
      patience);
  return greeted_ + 1 == count();
}

void Ranks::send(std::size_t rank, const Message& message) {
  transport_.send(rank, encode(message));
}

std::optional<Ranks::Arrival> Ranks::receive() {
  const auto packet = transport_.receive();
  if (!packet) return std::nullopt;
  Arrival arrival{packet->from};
  Peer& peer = peers_[packet->from];
  if (!peer.build) {
    peer.build = packet->bytes;
    refuse_other_build(packet->from);
    return arrival;
  }
  Message message = decode(packet->bytes);
  if (auto* report = std::get_if<Report>(&message)) {
    // Every Halt ends a run, so one that is still due from before means that this is late.
    if (peer.halts_due == (running_ ? 0 : 1)) arrival.report = std::move(*report);
  } else if (const auto* hello = std::get_if<message::Hello>(&message)) {
    ++greeted_;
    peer.process = fmt::format("process {} on {}", hello->process, hello->host);
    if (hello->host == host_name()) neighbours_.push_back(static_cast<pid_t>(hello->process));
  } else if (const auto* signalled = std::get_if<message::Signalled>(&message)) {
    note_stop_signal(signalled->signal);
  } else if (std::holds_alternative<message::Halted>(message)) {
    --peer.halts_due;
    --halts_due_;
  }
  return arrival;
}

void Ranks::refuse_other_build(std::size_t rank) const {
  if (peers_[rank].build == build_) return;
  throw InputError(
      fmt::format("the ranks are different builds of netfit; start the same program on every node\n"
                  "  rank 0: {}\n  rank {}: {}",
                  build_, rank, *peers_[rank].build));
}

void Ranks::begin_run(std::size_t threads) {
  halt();
  for (std::size_t rank = 1; rank < count(); ++rank) send(rank, message::Begin{threads});
  running_ = true;
}

void Ranks::halt() {
  if (running_) request_halts();
}

void Ranks::request_halts() {
  running_ = false;
  for (std::size_t rank = 1; rank < count(); ++rank) {
    send(rank, message::Halt{});
    ++peers_[rank].halts_due;
    ++halts_due_;
  }
}

std::vector<std::size_t> Ranks::roll_call(double patience) {
  const auto is_foreign = [this](const Peer& peer) { return peer.build && peer.build != build_; };
  if (std::ranges::any_of(peers_, is_foreign)) return {};
  request_halts();
  poll_until(
      [this] {
        while (!halted() && receive()) continue;
        return halted();
      },
      patience);
  std::vector<std::size_t> absent;
  for (std::size_t rank = 1; rank < count(); ++rank) {
    if (peers_[rank].halts_due > 0) absent.push_back(rank);
  }
  return absent;
}

void Ranks::dismiss() {
  for (std::size_t rank = 1; rank < count(); ++rank) transport_.send(rank, {});
  poll_until([this] { return !transport_.receive() && !transport_.busy(); });
}

}  // namespace netfit::engine
