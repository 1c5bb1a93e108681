#pragma once

#include <filesystem>
#include <map>

#include "report/pages/page.hpp"

namespace netfit::report {

/// The whole page in one file. `pictures` has the SVG of each figure that was drawn, by its name.
std::string to_html(const Page& page, const std::map<std::string, std::string>& pictures);

enum class Restyled { keep, replace };

/// Writes `out`/report.html and `out`/figures, and returns the names of the figures whose files
/// were kept. If drawing fails, writes all else and then throws Failure.
Texts publish(Page page, const std::filesystem::path& out, Restyled restyled);
/// Whether `out` holds a page of these results that was drawn whole, and all of its figures' files.
bool is_current(const std::filesystem::path& out, std::uint64_t results);

/// Empty if there is no such file. These throw Failure.
std::string file_bytes(const std::filesystem::path& file);
/// A reader sees the old file or the new one. Nothing is synced, since a report can be made again.
void replace_file(const std::filesystem::path& file, std::string_view bytes);

struct TemporaryFolder {
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::filesystem::path path;
};

}  // namespace netfit::report
