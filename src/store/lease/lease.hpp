#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "store/lease/process.hpp"
#include "store/store.hpp"

namespace netfit::store {

inline constexpr std::string_view claim_prefix = ".netfit-lease.";

/// When the claim was last touched, by its host's clock. Nothing if it is gone.
std::optional<std::int64_t> last_beat(const std::filesystem::path& claim);

/// The sole right to write in a folder, without file locks, which cluster file systems often lack.
///
/// A claim is an empty file that is named after its process and touched by a heartbeat. A claimant
/// holds the lease if it finds no other claim once its own exists. No two claims share a name, so
/// removing a dead one can never remove a live one, and a claim needs no space on a full disk.
class Lease {
 public:
  /// Waits for a dying or silent holder. Throws InputError if the holder lives on.
  explicit Lease(const std::filesystem::path& folder, const LeaseTimes& times = {},
                 LeaseWatcher* watcher = nullptr);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  /// Throws Failure if the lease was lost. Call it before each write.
  void check() const;
  /// Whether the last holder was only silent, and so might yet wake in the middle of a write.
  bool displaced_another() const { return displaced_; }

  /// The host and process of a live holder. One on another host is live if its heart beats
  /// within `patience`, whatever its clock says.
  static std::optional<std::string> holder(const std::filesystem::path& folder,
                                           const LeaseTimes& times = {},
                                           LeaseWatcher* watcher = nullptr);
  static std::filesystem::path claim_of(const Process& process,
                                        const std::filesystem::path& folder);

 private:
  std::filesystem::path claim_;
  bool displaced_ = false;
  std::jthread heartbeat_;
};

}  // namespace netfit::store
