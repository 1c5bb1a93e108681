#include "store/store.hpp"

#include "core/error.hpp"
#include "store/folder/file_names.hpp"
#include "store/folder/run_folder.hpp"
#include "store/results_file.hpp"

namespace netfit::store {

RunStatus read_status(const std::filesystem::path& folder, LeaseWatcher* watcher) {
  require_run(folder);
  const auto holder = Lease::holder(folder, {}, watcher);
  const auto checkpoint = read_checkpoint(folder / checkpoint_name);
  const auto journal = File::open_to_read(folder / journal_name);
  if (checkpoint && checkpoint->journal_bytes <= (journal ? journal->size() : 0)) {
    return {checkpoint->study.value_or(""), checkpoint->progress, holder};
  }
  const Store store = Store::open_to_read(folder);
  return {store.manifest().value_or(Manifest{}).study, store.progress(), holder, store.warnings()};
}

bool results_are_current(const std::filesystem::path& folder) {
  const auto checkpoint = read_checkpoint(folder / checkpoint_name);
  if (!checkpoint || checkpoint->progress.state != State::finished) return false;
  try {
    return checkpoint->study &&
           same_study(ResultsFile(folder / results_name).attributes()["study"], *checkpoint->study);
  } catch (const InputError&) {
    return false;
  }
}

Store Store::open_to_write(const std::filesystem::path& folder, const LeaseTimes& times,
                           LeaseWatcher* watcher) {
  refuse_foreign_files(folder);
  create_folder(folder);
  return Store(std::make_unique<Folder>(folder, times, watcher));
}

Store Store::open_to_read(const std::filesystem::path& folder) {
  require_run(folder);
  return Store(std::make_unique<Folder>(folder, std::nullopt));
}

Store::Store(std::unique_ptr<Folder> folder) : folder_(std::move(folder)) {}
Store::Store(Store&&) noexcept = default;
Store& Store::operator=(Store&&) noexcept = default;
Store::~Store() = default;

const std::vector<std::string>& Store::warnings() const { return folder_->warnings(); }

bool Store::lost_results() const {
  FolderState& state = folder_->state();
  if (state.journal_fault.empty()) return false;
  // Only the checkpoint of a finished run has counted every record.
  return !state.checkpoint || state.checkpoint->progress.state != State::finished ||
         state.journal.records() != state.checkpoint->journal_records;
}

const std::optional<Manifest>& Store::manifest() const { return folder_->state().manifest; }

std::vector<std::string> Store::set_manifest(const Manifest& manifest) {
  return folder_->set_manifest(manifest);
}

bool Store::find(Row key, std::vector<double>& result) const {
  return folder_->state().journal.find(key, result);
}

void Store::add(Row key, Row result) { folder_->journal_to_write().add(key, result); }

void Store::expect(std::uint64_t results) { folder_->state().journal.expect(results); }

void Store::for_each(const std::function<void(Row key, Row result)>& visit) const {
  folder_->state().journal.for_each(visit);
}

std::uint64_t Store::size() const { return folder_->state().journal.records(); }

const Progress& Store::progress() const { return folder_->state().progress; }

void Store::commit(const Progress& progress) { folder_->commit(progress); }

void Store::publish(const Outputs& outputs, const Progress& progress) {
  folder_->publish(outputs, progress);
}

bool Store::published() const { return folder_->published(); }

}  // namespace netfit::store
