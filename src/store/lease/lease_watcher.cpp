#include "store/lease/lease_watcher.hpp"

#include <fmt/core.h>

#include <thread>
#include <utility>

#include "store/file.hpp"
#include "store/lease/lease.hpp"

namespace netfit::store {
namespace {

constexpr std::chrono::milliseconds look_interval{20};

}  // namespace

LeaseWatcher::LeaseWatcher(Hooks hooks) : hooks_(std::move(hooks)) {}

void LeaseWatcher::watch(const std::filesystem::path& folder) {
  std::error_code unreachable;
  if (!is_directory(folder, unreachable)) return;
  for (const std::string& name : names_in(folder, claim_prefix)) look_at(folder / name);
}

void LeaseWatcher::look_at(const std::filesystem::path& claim) {
  if (const auto beat = last_beat(claim)) first_seen(claim, *beat);
}

LeaseWatcher::Clock::time_point LeaseWatcher::first_seen(const std::filesystem::path& claim,
                                                         std::int64_t beat) {
  Sighting& sighting = sightings_[claim];
  if (sighting.beat != beat) sighting = {beat, Clock::now(), sighting.beat.has_value()};
  return sighting.time;
}

void LeaseWatcher::pause(const std::string& holder, const std::filesystem::path& folder,
                         const LeaseTimes& times) {
  if (hooks_.tell && announced_.insert(holder).second) {
    hooks_.tell(fmt::format("waiting for {}, which holds {}, to end or to be silent for {:g} s",
                            holder, folder.string(),
                            std::chrono::duration<double>(times.expiry).count()));
  }
  if (hooks_.give_up && hooks_.give_up()) throw GivenUp{};
  std::this_thread::sleep_for(look_interval);
  // A holder that dies during the wait falls silent in all its folders at once.
  if (Clock::now() - last_round_ < times.heartbeat) return;
  for (const auto& [claim, sighting] : sightings_) look_at(claim);
  last_round_ = Clock::now();
}

}  // namespace netfit::store
