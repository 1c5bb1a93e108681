#pragma once

#include <cstdint>
#include <filesystem>

namespace netfit::store {

inline constexpr const char* checkpoint_name = "checkpoint.yaml";
inline constexpr const char* journal_name = "journal.netfit";
inline constexpr const char* spare_manifest_name = "study.netfit";
inline constexpr const char* results_name = "results.h5";
inline constexpr const char* fit_name = "fit.yaml";
inline constexpr const char* report_name = "report.html";
inline constexpr const char* figures_name = "figures";

inline constexpr std::uint32_t checkpoint_format = 1;
inline constexpr std::uint32_t journal_format = 1;
inline constexpr std::uint32_t results_format = 1;

/// Throws InputError if `file` has a later format than this build knows.
void refuse_newer_format(const std::filesystem::path& file, std::int64_t found,
                         std::uint32_t known);

/// Throws InputError if a run in `folder` would overwrite files that no run wrote.
void refuse_foreign_files(const std::filesystem::path& folder);

}  // namespace netfit::store
