#include "store/lease/leased_folder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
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

std::string LeasedFolder::free_suffix(const std::vector<std::string>& names,
                                      std::string_view label) const {
  lease_.check();
  return store::free_suffix(path_, names, label);
}

std::string LeasedFolder::keep_copy(const std::string& name, std::string_view label) const {
  if (!is_present(path_ / name)) return {};
  std::string kept = name + free_suffix({name}, label);
  duplicate_file(path_ / name, path_ / kept);
  return kept;
}

std::string LeasedFolder::set_aside(const std::string& name, std::string_view label) const {
  const auto kept = set_all_aside({name}, label);
  return kept.empty() ? "" : kept.front();
}

std::vector<std::string> LeasedFolder::set_all_aside(const std::vector<std::string>& names,
                                                     std::string_view label) const {
  const std::string suffix = free_suffix(names, label);
  std::vector<std::string> kept;
  for (const std::string& name : names) {
    if (is_present(path_ / name))
      rename_file(path_ / name, path_ / kept.emplace_back(name + suffix));
  }
  if (!kept.empty()) sync_folder(path_);
  return kept;
}

void LeasedFolder::remove_drafts() const {
  for (const std::string& name : names_in(path_, draft_prefix)) unlink((path_ / name).c_str());
}

}  // namespace netfit::store
