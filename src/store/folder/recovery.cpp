// What opening a run does about the faults that FolderState found.

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "store/folder/file_names.hpp"
#include "store/folder/run_folder.hpp"

namespace netfit::store {
namespace {

constexpr std::string_view damaged_label = "damaged";

std::string kept_as(const std::string& name) {
  return name.empty() ? "" : fmt::format(", and the old file is kept as {}", name);
}

std::string results_left(Journal& journal) {
  return fmt::format("{} stored results are sound; any others will be computed again",
                     journal.records());
}

}  // namespace

void Store::Folder::warn(const std::string& name, const std::string& fault,
                         const std::string& remedy) {
  if (fault.empty()) return;
  warnings_.push_back(fmt::format("{} {}: {}", (path_ / name).string(), fault, remedy));
}

void Store::Folder::report_faults() {
  if (state_->study_lost()) {
    throw InputError(
        fmt::format("{} {}, and no sound copy of the study is left; run the study again",
                    (path_ / journal_name).string(), state_->journal_fault));
  }
  warn(checkpoint_name, state_->checkpoint_fault, "the journal is used instead");
  warn(journal_name, state_->journal_fault, results_left(state_->journal));
  warn(spare_manifest_name, state_->spare_fault, "the next run will write it again");
  check_outputs();
}

/// Each step leaves a folder that the next opening can repair, should this one be killed.
void Store::Folder::repair() {
  FolderState& state = *state_;
  leased_->remove_drafts();
  const bool damaged = !state.journal_fault.empty() || !state.checkpoint_fault.empty();
  const bool manifest_in_journal = state.manifest == state.journal.found().manifest;
  if (!state.checkpoint_fault.empty() || state.study_lost()) {
    const std::string kept = leased_->keep_copy(checkpoint_name, damaged_label);
    warn(checkpoint_name, state.checkpoint_fault,
         "it was rebuilt from the journal" + kept_as(kept));
  }
  if (!state.spare_fault.empty()) {
    const std::string kept = leased_->set_aside(spare_manifest_name, damaged_label);
    warn(spare_manifest_name, state.spare_fault, "it was written again" + kept_as(kept));
  }
  // A master that was only silent may wake inside a write, which then goes to a file with no name.
  if (!state.journal_fault.empty() || !manifest_in_journal ||
      leased_->lease().displaced_another()) {
    replace_journal();
  }
  state.journal.allow_writing(leased_->lease(), run_);
  if (state.manifest) write_spare_manifest(*state.manifest);
  // 0.1.0 left them in place until the changed study was finished.
  const auto& published_study = state.journal.found().published_study;
  if (state.manifest && published_study && !same_study(*published_study, state.manifest->study)) {
    set_outputs_aside();
  }
  check_outputs();
  if (damaged || state.checkpoint) commit(state.progress);
}

void Store::Folder::replace_journal() {
  FolderState& state = *state_;
  LeasedFolder::Draft draft(*leased_, journal_name);
  const std::uint64_t length =
      state.study_lost() ? 0 : state.journal.copy_sound_blocks(draft.file());
  const bool damaged = !state.journal_fault.empty();
  if (state.manifest && (damaged || state.manifest != state.journal.found().manifest)) {
    draft.file().write(length, make_block(BlockKind::manifest, run_, encode(*state.manifest)));
  }
  if (damaged) {
    const std::string outcome = state.study_lost()
                                    ? "no sound copy of the study is left, so the run starts anew"
                                    : results_left(state.journal);
    warn(journal_name, state.journal_fault,
         outcome + kept_as(leased_->keep_copy(journal_name, damaged_label)));
  }
  draft.install();
  state.journal = Journal(path_ / journal_name);
  state.journal_fault.clear();
}

/// Only a finished run is checked: any other will publish anew, and set changed files aside then.
void Store::Folder::check_outputs() {
  Journal& journal = state_->journal;
  if (state_->progress.state != State::finished || !journal.ends_with_publication()) return;
  if (published()) return;
  for (const auto& [name, checksum] : journal.publications().back().fingerprints) {
    if (was_published_here(name)) continue;
    const char* fault = is_present(path_ / name) ? "is damaged or was edited" : "is missing";
    warn(name, fault,
         leased_ ? "it will be written again" + kept_as(leased_->set_aside(name, damaged_label))
                 : "resume the run to write it again from the journal");
  }
}

bool Store::Folder::was_published_here(const std::string& name) const {
  const auto found = fingerprint(path_ / name);
  const auto& publications = state_->journal.publications();
  return std::any_of(publications.begin(), publications.end(), [&](const Publication& earlier) {
    const auto file = earlier.fingerprints.find(name);
    return file != earlier.fingerprints.end() && file->second == found;
  });
}

}  // namespace netfit::store
