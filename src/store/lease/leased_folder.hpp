#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "store/file.hpp"
#include "store/lease/lease.hpp"

namespace netfit::store {

/// A folder under this process's lease, in which files are replaced atomically.
class LeasedFolder {
 public:
  /// The next contents of a file, under a temporary name. Removed unless installed.
  class Draft {
   public:
    Draft(const LeasedFolder& folder, const std::string& name);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    const std::filesystem::path& path() const { return path_; }
    File& file() { return file_; }
    /// Durable on return. A reader of the old file keeps it.
    void install();

   private:
    const LeasedFolder& folder_;
    std::filesystem::path path_;
    File file_;
  };

  LeasedFolder(const std::filesystem::path& path, const LeaseTimes& times,
               LeaseWatcher* watcher = nullptr);

  const Lease& lease() const { return lease_; }
  void replace(const std::string& name, std::string_view bytes) const;
  /// Keeps a file, if it is there, as NAME.LABEL-1 or the next free number. Returns that name.
  std::string keep_copy(const std::string& name, std::string_view label) const;
  /// As keep_copy, and frees the name.
  std::string set_aside(const std::string& name, std::string_view label) const;
  /// The same for files that belong together, and so get one number. Durable on return.
  std::vector<std::string> set_all_aside(const std::vector<std::string>& names,
                                         std::string_view label) const;
  /// Clears up after killed masters. One that wakes then finds nothing to install.
  void remove_drafts() const;

 private:
  std::filesystem::path draft_path(const std::string& name) const;
  std::string free_suffix(const std::vector<std::string>& names, std::string_view label) const;

  std::filesystem::path path_;
  Lease lease_;
  std::uint64_t token_;
};

/// A number that no other run or master will draw.
std::uint64_t unique_number();

}  // namespace netfit::store
