#include "store/lease/lease.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <mutex>
#include <sstream>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/random.hpp"
#include "store/file.hpp"
#include "store/lease/lease_watcher.hpp"

namespace netfit::store {
namespace {

constexpr std::uint64_t longest_back_off_ms = 50;

struct Claim {
  std::filesystem::path file;
  Process process;
  std::uint64_t folder_id = 0;
};

std::uint64_t id_of_folder(const std::filesystem::path& folder) {
  struct stat status {};
  stat(folder.c_str(), &status);
  return status.st_ino;
}

std::vector<Claim> claims_in(const std::filesystem::path& folder) {
  std::vector<Claim> claims;
  for (const std::string& name : names_in(folder, claim_prefix)) {
    Claim& claim = claims.emplace_back(Claim{folder / name});
    Process& process = claim.process;
    std::istringstream fields(name.substr(claim_prefix.size()));
    char dot = 0;
    fields >> process.machine >> dot >> process.id >> dot >> process.birth >> dot >>
        process.parent >> dot >> claim.folder_id >> dot >> process.host;
  }
  return claims;
}

Life life_of_claim(const Claim& claim) {
  const Life life = life_of(claim.process);
  const bool copied = claim.folder_id != id_of_folder(claim.file.parent_path());
  return copied && life != Life::unknown ? Life::dead : life;
}

std::string name_of(const Process& process) {
  return fmt::format("process {} on {}", process.id, process.host);
}

[[noreturn]] void refuse_second_master(const Claim& claim) {
  throw InputError(fmt::format("{} is in use by {}; wait for that run to end, or stop it",
                               claim.file.parent_path().string(), name_of(claim.process)));
}

void remove_claim(const std::filesystem::path& claim) {
  if (unlink(claim.c_str()) != 0 && errno != ENOENT) {
    fail_to("write in", claim.parent_path(), errno);
  }
}

/// Returns once the claim is gone: true if its holder was merely silent. Only changes of the
/// heartbeat count, so the hosts' clocks need not agree.
bool wait_for_release(const Claim& claim, const LeaseTimes& times, LeaseWatcher& watcher) {
  const auto start = LeaseWatcher::Clock::now();
  for (auto earlier = last_beat(claim.file);;) {
    const auto now = LeaseWatcher::Clock::now();
    const auto beat = last_beat(claim.file);
    const Life life = life_of_claim(claim);
    if (!beat || life == Life::dead) break;
    if (std::exchange(earlier, beat) != beat) {
      const auto patience = life == Life::orphaned ? times.expiry : times.patience;
      if (now - start >= patience) refuse_second_master(claim);
    }
    if (now - watcher.first_seen(claim.file, *beat) >= times.expiry) {
      remove_claim(claim.file);
      return true;
    }
    watcher.pause(name_of(claim.process), claim.file.parent_path(), times);
  }
  remove_claim(claim.file);
  return false;
}

bool is_beating(const Claim& claim, const LeaseTimes& times, LeaseWatcher& watcher) {
  while (const auto beat = last_beat(claim.file)) {
    if (LeaseWatcher::Clock::now() - watcher.first_seen(claim.file, *beat) >= times.patience) break;
    if (watcher.saw_a_change(claim.file)) return true;
    watcher.pause(name_of(claim.process), claim.file.parent_path(), times);
  }
  return false;
}

void create_claim(const std::filesystem::path& claim) {
  const int descriptor = open(claim.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) fail_to("write in", claim.parent_path(), errno);
  close(descriptor);
}

void keep_beating(const std::stop_token& stop, const std::filesystem::path& claim,
                  std::chrono::milliseconds interval) {
  std::mutex mutex;
  std::condition_variable_any alarm;
  std::unique_lock lock(mutex);
  while (!alarm.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
    utimensat(AT_FDCWD, claim.c_str(), nullptr, 0);
  }
}

}  // namespace

/// Opening the file makes NFS ask the server instead of its cache.
std::optional<std::int64_t> last_beat(const std::filesystem::path& claim) {
  const auto file = File::open_to_read(claim);
  return file ? std::optional(file->modified()) : std::nullopt;
}

std::filesystem::path Lease::claim_of(const Process& process, const std::filesystem::path& folder) {
  return folder / fmt::format("{}{}.{}.{}.{}.{}.{}", claim_prefix, process.machine, process.id,
                              process.birth, process.parent, id_of_folder(folder), process.host);
}

Lease::Lease(const std::filesystem::path& folder, const LeaseTimes& times, LeaseWatcher* watcher) {
  LeaseWatcher alone;
  const Process self = Process::self();
  claim_ = claim_of(self, folder);
  Random random(self.machine ^ self.id);
  for (;;) {
    for (const Claim& claim : claims_in(folder)) {
      if (claim.file == claim_) refuse_second_master(claim);
      displaced_ |= wait_for_release(claim, times, watcher ? *watcher : alone);
    }
    create_claim(claim_);
    if (claims_in(folder).size() <= 1) break;
    remove_claim(claim_);
    std::this_thread::sleep_for(std::chrono::milliseconds(random.below(longest_back_off_ms)));
  }
  heartbeat_ = std::jthread(keep_beating, claim_, times.heartbeat);
}

Lease::~Lease() { unlink(claim_.c_str()); }

void Lease::check() const {
  if (last_beat(claim_)) return;
  throw Failure(
      fmt::format("lost the lease on {}: the folder was moved, or another run took it over while "
                  "this one was suspended; this one writes no more",
                  claim_.parent_path().string()));
}

std::optional<std::string> Lease::holder(const std::filesystem::path& folder,
                                         const LeaseTimes& times, LeaseWatcher* watcher) {
  LeaseWatcher alone;
  for (const Claim& claim : claims_in(folder)) {
    const Life life = life_of_claim(claim);
    if (life == Life::unknown ? is_beating(claim, times, watcher ? *watcher : alone)
                              : life != Life::dead) {
      return name_of(claim.process);
    }
  }
  return std::nullopt;
}

}  // namespace netfit::store
