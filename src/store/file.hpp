#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace netfit::store {

/// An open file. Every fault is a Failure that names the file, the cause and the remedy.
class File {
 public:
  /// Nothing if there is no such file.
  static std::optional<File> open_to_read(const std::filesystem::path& path);
  /// Creates the file if need be, and keeps what it holds. Its path() is `shown`.
  static File open_to_write(const std::filesystem::path& path, const std::filesystem::path& shown);
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  /// The name for messages.
  const std::filesystem::path& path() const { return path_; }
  std::uint64_t size() const;
  /// Nanoseconds since 1970.
  std::int64_t modified() const;
  /// Returns how many bytes there were: fewer only at the end of the file.
  std::size_t read(std::uint64_t offset, std::span<char> into) const;
  /// A checksum of the whole file.
  std::uint64_t fingerprint() const;

  void write(std::uint64_t offset, std::string_view bytes);
  void truncate(std::uint64_t size);
  /// Sets the disk to work without waiting for it, so that the next sync() is short.
  void start_sync();
  void sync();

 private:
  File(std::filesystem::path path, int descriptor);
  void finish_early_sync();

  std::filesystem::path path_;
  int descriptor_;
  /// The errno of the sync that start_sync() began, or 0. The system tells of a fault only once.
  std::future<int> early_sync_;
  /// Whether start_sync() was called since that sync last began, which then goes on at once.
  std::shared_ptr<std::atomic<bool>> sync_wanted_ = std::make_shared<std::atomic<bool>>();
};

bool is_present(const std::filesystem::path& path);
/// The first of .LABEL-1, .LABEL-2... with which none of the names in the folder is taken.
std::string free_suffix(const std::filesystem::path& folder, const std::vector<std::string>& names,
                        std::string_view label);
/// The entries of a folder whose names begin with `prefix`.
std::vector<std::string> names_in(const std::filesystem::path& folder, std::string_view prefix);
/// The first `most` bytes, or nothing if there is no such file.
std::optional<std::string> read_start(const std::filesystem::path& path, std::size_t most);
/// Nothing if there is no such file.
std::optional<std::uint64_t> fingerprint(const std::filesystem::path& path);

void create_folder(const std::filesystem::path& folder);
/// Makes the folder's new and renamed entries durable.
void sync_folder(const std::filesystem::path& folder);
void rename_file(const std::filesystem::path& from, const std::filesystem::path& to);
/// Gives the contents of `from` a second name.
void duplicate_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// Throws the Failure for `error`, an errno value. `action` is a verb, such as "write".
[[noreturn]] void fail_to(std::string_view action, const std::filesystem::path& path, int error);

/// Called before each change to the disk, so that tests can interrupt the store there.
using ChangeWatcher = std::function<void(std::string_view action, const std::filesystem::path&)>;
void watch_changes(ChangeWatcher watcher);

}  // namespace netfit::store
