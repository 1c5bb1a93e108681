#pragma once

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "engine/launch.hpp"
#include "engine/signals.hpp"

namespace netfit::testing {

/// Ranks as threads of this process, so that the sanitizers see all of the engine but MPI.
class PretendRanks {
 public:
  explicit PretendRanks(std::size_t ranks) : boxes_(ranks) {}

  /// While this holds, the last rank gets no message and its own are held back.
  std::atomic<bool> last_is_cut_off = false;

  /// The status of rank 0. The last rank can be of another build.
  ExitStatus run(const engine::Program& program, const std::string& last_build = "") {
    engine::catch_stop_signals();
    std::vector<std::jthread> others;
    for (std::size_t rank = 1; rank < boxes_.size(); ++rank) {
      engine::Program own = program;
      if (rank + 1 == boxes_.size() && !last_build.empty()) own.build = last_build;
      others.emplace_back([this, rank, own] {
        End end(*this, rank);
        engine::run_rank(end, own);
      });
    }
    End end(*this, 0);
    return engine::run_rank(end, program);
  }

 private:
  struct End : engine::Transport {
    End(PretendRanks& all, std::size_t rank) : world(all), own(rank) {}
    std::size_t rank() const override { return own; }
    std::size_t ranks() const override { return world.boxes_.size(); }
    void send(std::size_t to, std::string bytes) override {
      const std::lock_guard lock(world.mutex_);
      world.boxes_.at(to).push_back({own, std::move(bytes)});
    }
    std::optional<engine::Packet> receive() override {
      const std::lock_guard lock(world.mutex_);
      auto& box = world.boxes_[own];
      const auto next = std::ranges::find_if(box, [this](const engine::Packet& packet) {
        return !world.last_is_cut_off || std::max(own, packet.from) + 1 < ranks();
      });
      if (next == box.end()) return std::nullopt;
      engine::Packet packet = std::move(*next);
      box.erase(next);
      return packet;
    }

    PretendRanks& world;
    std::size_t own;
  };

  std::mutex mutex_;
  std::vector<std::deque<engine::Packet>> boxes_;
};

}  // namespace netfit::testing
