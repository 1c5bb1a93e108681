#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/rows.hpp"
#include "core/table.hpp"
#include "store/manifest.hpp"

namespace netfit::store {

class LeaseWatcher;

enum class State { running, stopped, finished };

struct Progress {
  State state = State::running;
  std::uint64_t done = 0;
  std::uint64_t total = 0;     ///< 0 if unknown
  std::uint64_t problems = 0;  ///< points without a result, or 1 for a fit that did not converge
  std::string activity;        ///< such as the stage of a fit
  bool operator==(const Progress&) const = default;
};

/// What a finished run leaves besides its journal.
struct Outputs {
  struct NamedTable {
    std::string name;
    std::function<void(const TableSink&)> write;
  };
  std::vector<NamedTable> tables;                 ///< into results.h5
  std::map<std::string, std::string> attributes;  ///< of results.h5
  std::map<std::string, std::string> files;       ///< such as fit.yaml
};

/// The state of a folder from its checkpoint alone. Quick, and disturbs nothing. A run that is
/// `running` with no holder was killed.
struct RunStatus {
  std::string study;
  Progress progress;
  std::optional<std::string> holder;  ///< the host and process of a live master
  std::vector<std::string> warnings;  ///< damage that was noticed; show these to the user
};
/// A holder on another host is watched until its next heartbeat, or for `patience`. Several folders
/// share that wait through a `watcher`.
RunStatus read_status(const std::filesystem::path& folder, LeaseWatcher* watcher = nullptr);

/// Whether the folder holds a run, sound or not.
bool holds_run(const std::filesystem::path& folder);
/// Throws InputError unless it does.
void require_run(const std::filesystem::path& folder);

/// Whether results.h5 belongs to the finished study of the checkpoint. Needs no journal.
bool results_are_current(const std::filesystem::path& folder);

struct LeaseTimes {
  std::chrono::milliseconds heartbeat{500};
  /// A holder that is still alive after this long is not on its way out: ranks outlive a killed
  /// launcher or rank by up to two seconds.
  std::chrono::milliseconds patience{3'000};
  /// A holder that is silent for this long loses the lease.
  std::chrono::milliseconds expiry{10'000};
};

/// A run's folder: a durable map from a row of numbers (the task) to another (its result).
/// For one thread. Throws Failure for faults of the machine, and InputError for a folder that
/// is in use or is not a run.
class Store {
 public:
  /// Creates the folder if need be, takes its lease and recovers what a crash left.
  /// Several folders share the wait for their last holders through a `watcher`.
  static Store open_to_write(const std::filesystem::path& folder, const LeaseTimes& times = {},
                             LeaseWatcher* watcher = nullptr);
  /// A snapshot that never disturbs a live master.
  static Store open_to_read(const std::filesystem::path& folder);
  Store(Store&&) noexcept;
  Store& operator=(Store&&) noexcept;
  ~Store();

  /// Damage that was found on opening, and what was done about it. Show these to the user.
  const std::vector<std::string>& warnings() const;
  /// Whether the journal has damage, not yet repaired, that may have cost results.
  bool lost_results() const;

  /// Nothing in a new folder.
  const std::optional<Manifest>& manifest() const;
  /// Durable on return. Another manifest than the last makes the run unfinished, and the last
  /// one's outputs and report are set aside. Returns their new names.
  std::vector<std::string> set_manifest(const Manifest& manifest);

  /// Keys are compared bit for bit. Quickest when asked in about the order of storing.
  bool find(Row key, std::vector<double>& result) const;
  /// Does nothing if the key is there. Found at once, durable after the next commit().
  void add(Row key, Row result);
  /// A hint that the store will come to hold so many results, which makes adding them quicker.
  void expect(std::uint64_t results);
  /// In the order of storing.
  void for_each(const std::function<void(Row key, Row result)>& visit) const;
  std::uint64_t size() const;

  const Progress& progress() const;
  void commit(const Progress& progress);

  /// Replaces the outputs atomically, then commits `progress`.
  void publish(const Outputs& outputs, const Progress& progress);
  /// Whether the outputs were published for the present manifest and are undamaged.
  bool published() const;

 private:
  class Folder;
  explicit Store(std::unique_ptr<Folder> folder);
  std::unique_ptr<Folder> folder_;
};

}  // namespace netfit::store
