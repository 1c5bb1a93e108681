#include "engine/mpi/ranks.hpp"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "core/error.hpp"
#include "engine/clock.hpp"
#include "engine/signals.hpp"

namespace netfit::engine {

void Ranks::check_builds(const std::string& build) {
  std::map<std::size_t, std::string> builds;
  poll_until([&] {
    while (auto packet = transport_.receive()) {
      const auto [known, first] = builds.try_emplace(packet->from, packet->bytes);
      if (first || known->second != build) continue;
      note_stop_signal(std::get<message::Signalled>(decode(packet->bytes)).signal);
    }
    return builds.size() + 1 == count();
  });
  for (const auto& [rank, other] : builds) {
    if (other == build) continue;
    throw InputError(fmt::format(
        "the ranks are different builds of netfit; start the same program on every node\n"
        "  rank 0: {}\n  rank {}: {}",
        build, rank, other));
  }
}

void Ranks::send(std::size_t rank, const Message& message) {
  transport_.send(rank, encode(message));
}

std::optional<Ranks::Arrival> Ranks::receive() {
  while (const auto packet = transport_.receive()) {
    Message message = decode(packet->bytes);
    if (auto* report = std::get_if<Report>(&message)) {
      return Arrival{packet->from, std::move(*report)};
    }
    if (const auto* signalled = std::get_if<message::Signalled>(&message)) {
      note_stop_signal(signalled->signal);
    } else if (std::holds_alternative<message::Halted>(message)) {
      --halts_due_;
    }
  }
  return std::nullopt;
}

void Ranks::begin_run(std::size_t threads) {
  await_halts();
  for (std::size_t rank = 1; rank < count(); ++rank) send(rank, message::Begin{threads});
  running_ = true;
}

void Ranks::halt() {
  if (!std::exchange(running_, false)) return;
  for (std::size_t rank = 1; rank < count(); ++rank) send(rank, message::Halt{});
  halts_due_ = count() - 1;
}

/// Reports that come this late belong to a run that is over.
void Ranks::await_halts() {
  halt();
  poll_until([this] {
    while (!halted() && receive()) continue;
    return halted();
  });
}

void Ranks::dismiss() {
  await_halts();
  for (std::size_t rank = 1; rank < count(); ++rank) transport_.send(rank, {});
  poll_until([this] { return !transport_.receive() && !transport_.busy(); });
}

}  // namespace netfit::engine
