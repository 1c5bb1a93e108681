#include "store/folder/run_folder.hpp"

#include <future>
#include <list>
#include <stdexcept>

#include "store/folder/file_names.hpp"
#include "store/hdf5/results_writer.hpp"

namespace netfit::store {

Store::Folder::Folder(const std::filesystem::path& path, const std::optional<LeaseTimes>& lease,
                      LeaseWatcher* watcher)
    : path_(path) {
  if (lease) leased_.emplace(path, *lease, watcher);
  state_.emplace(path);
  run_ = state_->run.value_or(unique_number());
  if (leased_) {
    repair();
  } else {
    report_faults();
  }
}

Journal& Store::Folder::journal_to_write() {
  if (!leased_) throw std::logic_error("a store that was opened to read cannot be changed");
  return state_->journal;
}

void Store::Folder::write_checkpoint() {
  FolderState& state = *state_;
  Checkpoint next{run_, state.progress, state.journal.length(), state.journal.records()};
  if (state.manifest) {
    next.attachments = state.manifest->attachments.size();
    next.study = state.manifest->study;
  }
  if (state.checkpoint == next) return;
  leased_->replace(checkpoint_name, to_yaml(next));
  state.checkpoint = next;
}

void Store::Folder::write_spare_manifest(const Manifest& manifest) {
  if (state_->spare_manifest == manifest) return;
  leased_->replace(spare_manifest_name, make_block(BlockKind::manifest, run_, encode(manifest)));
  state_->spare_manifest = manifest;
}

std::vector<std::string> Store::Folder::set_manifest(const Manifest& manifest) {
  Journal& journal = journal_to_write();
  const std::optional<Manifest>& last = state_->manifest;
  const bool same =
      last && last->attachments == manifest.attachments && same_study(last->study, manifest.study);
  if (last == manifest || (same && published())) return {};
  auto kept = last && !same ? set_outputs_aside() : std::vector<std::string>{};
  write_spare_manifest(manifest);
  // A new run's checkpoint comes first, so that a journal without one is always damage.
  if (!state_->checkpoint) {
    state_->manifest = manifest;
    write_checkpoint();
  }
  journal.append(manifest);
  state_->manifest = manifest;
  commit({});
  return kept;
}

/// The run first ceases to be finished, so that after a kill no output is taken for lost.
std::vector<std::string> Store::Folder::set_outputs_aside() {
  Progress progress = state_->progress;
  if (progress.state == State::finished) {
    progress.state = State::stopped;
    commit(progress);
  }
  outputs_intact_ = false;
  std::vector<std::string> names{report_name, figures_name, fit_name, results_name};
  for (const Publication& publication : state_->journal.publications()) {
    for (const auto& [name, checksum] : publication.fingerprints) names.push_back(name);
  }
  return leased_->set_all_aside(names, "old");
}

void Store::Folder::commit(const Progress& progress) {
  journal_to_write().sync();
  state_->progress = progress;
  write_checkpoint();
}

/// The journal learns the new fingerprints before the files take their names. So after a kill at
/// any point, each output is known as old or new, and never taken for damage.
void Store::Folder::publish(const Outputs& outputs, const Progress& progress) {
  Journal& journal = journal_to_write();
  journal.sync();
  Publication publication{progress};
  std::list<LeasedFolder::Draft> drafts;
  auto& results = drafts.emplace_back(*leased_, results_name);
  write_results(results.path(), results.file(), outputs);
  for (const auto& [name, bytes] : outputs.files) {
    drafts.emplace_back(*leased_, name).file().write(0, bytes);
  }
  for (auto& draft : drafts) {
    File& file = draft.file();
    // Reading it back need not wait for the disk.
    auto fingerprint = std::async([&file] { return file.fingerprint(); });
    file.sync();
    publication.fingerprints[file.path().filename()] = fingerprint.get();
  }

  outputs_intact_ = false;
  clear_way_for(publication);
  journal.append(publication);
  journal.sync();
  for (auto& draft : drafts) draft.install();
  outputs_intact_ = true;
  commit(progress);
}

void Store::Folder::clear_way_for(const Publication& publication) {
  for (const auto& [name, checksum] : publication.fingerprints) {
    if (!was_published_here(name)) leased_->set_aside(name, "old");
  }
  const auto& earlier = state_->journal.publications();
  if (earlier.empty()) return;
  if (earlier.back().fingerprints != publication.fingerprints) {
    std::vector<std::string> outdated{report_name, figures_name};
    // A lost output may come back with other numbers, as from a newer search. The rest is kept.
    if (!is_intact(earlier.back(), path_)) {
      for (const auto& [name, checksum] : earlier.back().fingerprints) outdated.push_back(name);
    }
    leased_->set_all_aside(outdated, "old");
  }
  for (const auto& [name, checksum] : earlier.back().fingerprints) {
    if (!publication.fingerprints.contains(name)) leased_->set_aside(name, "old");
  }
}

bool Store::Folder::published() {
  Journal& journal = state_->journal;
  if (!journal.ends_with_publication() || !state_->journal_fault.empty()) return false;
  if (!outputs_intact_) outputs_intact_ = is_intact(journal.publications().back(), path_);
  return *outputs_intact_;
}

}  // namespace netfit::store
