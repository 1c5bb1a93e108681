#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace netfit::report {

// All of these throw Failure. Nothing is synced, since a report can be made again.

std::string file_bytes(const std::filesystem::path& file);
/// A reader sees the old file or the new one, never a part.
void replace_file(const std::filesystem::path& file, std::string_view bytes);
void make_folder(const std::filesystem::path& folder);

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace netfit::report
