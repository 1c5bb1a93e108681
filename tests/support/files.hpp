#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace netfit::testing {

std::filesystem::path source_path(const std::string& relative);
std::string read_bytes(const std::filesystem::path& file);

/// The rows of a table in tests/reference, each by column name.
std::vector<std::map<std::string, std::string>> reference_rows(const std::string& name);

/// A new empty folder, removed with its contents at the end of the scope.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, const std::string& bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace netfit::testing
