#include "store/lease/leased_folder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <random>

namespace netfit::store {
namespace {

constexpr std::string_view draft_prefix = ".netfit-draft.";

}  // namespace

std::uint64_t unique_number() {
  std::random_device device;
  return std::uint64_t{device()} << 32 | device();
}

LeasedFolder::Draft::Draft(const LeasedFolder& folder, const std::string& name)
    : folder_(folder),
      path_(folder.draft_path(name)),
      file_(File::open_to_write(path_, folder.path_ / name)) {}

LeasedFolder::Draft::~Draft() { unlink(path_.c_str()); }

void LeasedFolder::Draft::install() {
  file_.sync();
  folder_.lease_.check();
  rename_file(path_, file_.path());
  sync_folder(folder_.path_);
}

LeasedFolder::LeasedFolder(const std::filesystem::path& path, const LeaseTimes& times,
                           LeaseWatcher* watcher)
    : path_(path), lease_(path, times, watcher), token_(unique_number()) {}

std::filesystem::path LeasedFolder::draft_path(const std::string& name) const {
  lease_.check();
  return path_ / fmt::format("{}{:016x}.{}", draft_prefix, token_, name);
}

void LeasedFolder::replace(const std::string& name, std::string_view bytes) const {
  Draft draft(*this, name);
  draft.file().write(0, bytes);
  draft.install();
}

std::string LeasedFolder::free_name(const std::string& name, std::string_view label) const {
  lease_.check();
  for (int number = 1;; ++number) {
    std::string candidate = fmt::format("{}.{}-{}", name, label, number);
    if (!is_present(path_ / candidate)) return candidate;
  }
}

std::string LeasedFolder::keep_copy(const std::string& name, std::string_view label) const {
  if (!is_present(path_ / name)) return {};
  std::string kept = free_name(name, label);
  duplicate_file(path_ / name, path_ / kept);
  return kept;
}

std::string LeasedFolder::set_aside(const std::string& name, std::string_view label) const {
  if (!is_present(path_ / name)) return {};
  std::string kept = free_name(name, label);
  rename_file(path_ / name, path_ / kept);
  return kept;
}

void LeasedFolder::remove_drafts() const {
  for (const std::string& name : names_in(path_, draft_prefix)) unlink((path_ / name).c_str());
}

}  // namespace netfit::store
