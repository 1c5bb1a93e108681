#include "store/folder/file_names.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "store/file.hpp"
#include "store/folder/checkpoint.hpp"
#include "store/store.hpp"

namespace netfit::store {

void refuse_newer_format(const std::filesystem::path& file, std::int64_t found,
                         std::uint32_t known) {
  if (found <= known) return;
  throw InputError(
      fmt::format("{} has format {}, but this netfit reads only format {}; use a newer netfit",
                  file.string(), found, known));
}

bool holds_run(const std::filesystem::path& folder) {
  return is_present(folder / journal_name) || looks_like_checkpoint(folder / checkpoint_name);
}

void refuse_foreign_files(const std::filesystem::path& folder) {
  std::error_code ignored;
  if (is_present(folder) && !std::filesystem::is_directory(folder, ignored)) {
    throw InputError(
        fmt::format("{} is not a folder; choose another for the run", folder.string()));
  }
  for (const char* name : {checkpoint_name, results_name, fit_name, report_name, figures_name}) {
    if (is_present(folder / name) && !holds_run(folder)) {
      throw InputError(
          fmt::format("{} is not a netfit run, and a run would overwrite its {}; choose another "
                      "folder, or move that away",
                      folder.string(), name));
    }
  }
}

void require_run(const std::filesystem::path& folder) {
  if (holds_run(folder)) return;
  throw InputError(fmt::format("{} {}; name the folder that holds a run's {}", folder.string(),
                               is_present(folder) ? "is not a netfit run" : "does not exist",
                               checkpoint_name));
}

}  // namespace netfit::store
