#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "store/folder/folder_state.hpp"
#include "store/lease/leased_folder.hpp"
#include "store/store.hpp"

namespace netfit::store {

/// What stands behind a Store: the order of the writes that keeps a run whole at every instant.
class Store::Folder {
 public:
  /// Takes the lease and repairs the folder if `lease` is given, and only reads otherwise.
  Folder(const std::filesystem::path& path, const std::optional<LeaseTimes>& lease,
         LeaseWatcher* watcher = nullptr);

  FolderState& state() { return *state_; }
  const std::vector<std::string>& warnings() const { return warnings_; }
  Journal& journal_to_write();

  std::vector<std::string> set_manifest(const Manifest& manifest);
  void commit(const Progress& progress);
  void publish(const Outputs& outputs, const Progress& progress);
  bool published();

 private:
  // In recovery.cpp.
  void report_faults();
  void repair();
  void replace_journal();
  void check_outputs();
  void warn(const std::string& name, const std::string& fault, const std::string& remedy);
  bool was_published_here(const std::string& name) const;

  void write_checkpoint();
  void write_spare_manifest(const Manifest& manifest);
  std::vector<std::string> set_outputs_aside();
  void clear_way_for(const Publication& publication);

  std::filesystem::path path_;
  std::optional<LeasedFolder> leased_;
  std::optional<FolderState> state_;
  std::uint64_t run_ = 0;
  std::vector<std::string> warnings_;
  /// Whether the files of the last publication are as they were written.
  std::optional<bool> outputs_intact_;
};

}  // namespace netfit::store
