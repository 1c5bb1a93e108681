#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "store/store.hpp"

namespace netfit::store {

/// Listens to the heartbeats in many folders at once, so that one wait serves all their leases.
class LeaseWatcher {
 public:
  using Clock = std::chrono::steady_clock;

  struct Hooks {
    std::function<void(const std::string&)> tell;  ///< once for each holder that is waited for
    std::function<bool()> give_up;                 ///< asked many times a second while waiting
  };
  /// Thrown by the opening of a folder once `give_up` has said so.
  struct GivenUp : std::exception {};

  LeaseWatcher() = default;
  explicit LeaseWatcher(Hooks hooks);

  /// Begins to time the silence of the folder's holders, if it has any.
  void watch(const std::filesystem::path& folder);

  /// When this beat of the claim was first seen.
  Clock::time_point first_seen(const std::filesystem::path& claim, std::int64_t beat);
  bool saw_a_change(const std::filesystem::path& claim) { return sightings_[claim].changed; }
  /// One short step of waiting for the holder of a folder.
  void pause(const std::string& holder, const std::filesystem::path& folder,
             const LeaseTimes& times);

 private:
  struct Sighting {
    std::optional<std::int64_t> beat;
    Clock::time_point time;
    bool changed = false;
  };
  void look_at(const std::filesystem::path& claim);

  Hooks hooks_;
  std::map<std::filesystem::path, Sighting> sightings_;
  std::set<std::string> announced_;
  Clock::time_point last_round_;
};

}  // namespace netfit::store
