#include "report/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "core/error.hpp"

namespace netfit::report {
namespace {

[[noreturn]] void cannot(std::string_view action, const std::filesystem::path& path, int error) {
  throw Failure(fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(error)));
}

}  // namespace

std::string file_bytes(const std::filesystem::path& file) {
  std::error_code error;
  const auto size = std::filesystem::file_size(file, error);
  if (error) cannot("read", file, error.value());
  std::string bytes(size, '\0');
  std::ifstream in(file, std::ios::binary);
  if (!in.read(bytes.data(), static_cast<std::streamsize>(size))) cannot("read", file, errno);
  return bytes;
}

void replace_file(const std::filesystem::path& file, std::string_view bytes) {
  const auto draft = file.parent_path() / fmt::format(".draft-{}", getpid());
  std::ofstream out(draft, std::ios::binary);
  out << bytes;
  out.close();
  if (!out || std::rename(draft.c_str(), file.c_str()) != 0) {
    const int error = errno;
    std::remove(draft.c_str());
    cannot("write", file, error);
  }
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) cannot("make the folder", folder, error.value());
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "netfit-figures-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) cannot("make the folder", pattern, errno);
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace netfit::report
