#include "store/folder/folder_state.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "store/folder/file_names.hpp"

namespace netfit::store {

FolderState::FolderState(const std::filesystem::path& folder)
    : checkpoint(read_checkpoint(folder / checkpoint_name)),
      journal(folder / journal_name),
      run(journal.found().run) {
  if (!holds_run(folder)) return;
  check_checkpoint(folder);
  check_journal();
  check_spare(folder);
  choose_manifest();
  choose_progress(folder);
}

void FolderState::check_checkpoint(const std::filesystem::path& folder) {
  if (!checkpoint) {
    checkpoint_fault = is_present(folder / checkpoint_name)
                           ? "is damaged or was edited (its checksum does not match)"
                           : "is missing";
  } else if (run && *run != checkpoint->run) {
    checkpoint_fault = "belongs to another run than the journal";
    checkpoint.reset();
  } else {
    run = checkpoint->run;
  }
}

/// A kill leaves a torn tail, but only beyond what the checkpoint counts. All else is damage.
void FolderState::check_journal() {
  const Journal::Found& found = journal.found();
  const std::uint64_t counted = checkpoint ? checkpoint->journal_bytes : found.size;
  std::uint64_t sound_bytes = 0;
  for (const ByteRange& range : found.sound) sound_bytes += range.to - range.from;
  const std::uint64_t expected = std::max(counted, journal.length());
  if (sound_bytes == expected) return;
  journal_fault = found.size == 0
                      ? "is missing or empty"
                      : fmt::format("is damaged ({} of {} bytes are unsound or missing)",
                                    expected - sound_bytes, expected);
}

void FolderState::check_spare(const std::filesystem::path& folder) {
  const auto file = File::open_to_read(folder / spare_manifest_name);
  if (!file) return;
  scan_blocks(*file, file->size(), [&](const Block& block) {
    if (block.kind != BlockKind::manifest || block.run != run.value_or(block.run)) return;
    spare_manifest = decode_manifest(block.payload);
  });
  if (!spare_manifest) spare_fault = "is damaged";
}

/// The journal's last manifest holds, unless damage after it may have swallowed a later one.
void FolderState::choose_manifest() {
  manifest = journal.found().manifest;
  if (manifest && journal_fault.empty()) return;
  if (spare_manifest) {
    manifest = spare_manifest;
  } else if (checkpoint && checkpoint->study && checkpoint->attachments == 0) {
    manifest = Manifest{*checkpoint->study};
  }
}

void FolderState::choose_progress(const std::filesystem::path& folder) {
  const bool up_to_date = checkpoint && checkpoint->journal_bytes == journal.length();
  progress = checkpoint ? checkpoint->progress : Progress{State::stopped};
  if (!journal_fault.empty()) {
    progress = {State::stopped, 0, progress.total};
  } else if (up_to_date) {
    return;
  } else if (journal.ends_with_publication() && is_intact(journal.publications().back(), folder)) {
    progress = journal.publications().back().progress;
  } else if (progress.state == State::finished) {
    progress.state = State::stopped;
  }
}

bool is_intact(const Publication& publication, const std::filesystem::path& folder) {
  return std::all_of(
      publication.fingerprints.begin(), publication.fingerprints.end(),
      [&](const auto& file) { return fingerprint(folder / file.first) == file.second; });
}

}  // namespace netfit::store
