#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "store/folder/checkpoint.hpp"
#include "store/journal/journal.hpp"

namespace netfit::store {

/// What the files of a run say, once each is checked against the others. Changes nothing.
struct FolderState {
  explicit FolderState(const std::filesystem::path& folder);

  /// Read before the journal, which a live master can then only have made longer.
  std::optional<Checkpoint> checkpoint;
  Journal journal;
  std::optional<Manifest> spare_manifest;

  std::optional<std::uint64_t> run;
  std::optional<Manifest> manifest;
  Progress progress;

  /// Each is a phrase that follows the file's name, or empty if the file is sound.
  std::string checkpoint_fault;
  std::string journal_fault;
  std::string spare_fault;

  /// Nothing says which study the results are of, so they must not be used.
  bool study_lost() const { return !manifest && !journal_fault.empty(); }

 private:
  void check_checkpoint(const std::filesystem::path& folder);
  void check_journal();
  void check_spare(const std::filesystem::path& folder);
  void choose_manifest();
  void choose_progress(const std::filesystem::path& folder);
};

/// Whether every file of the publication is in the folder, unchanged.
bool is_intact(const Publication& publication, const std::filesystem::path& folder);

}  // namespace netfit::store
