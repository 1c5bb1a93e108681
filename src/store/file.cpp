#include "store/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "core/error.hpp"
#include "core/hash.hpp"

namespace netfit::store {
namespace {

constexpr std::size_t fingerprint_piece = 1 << 18;

ChangeWatcher change_watcher;

void announce(std::string_view action, const std::filesystem::path& path) {
  if (change_watcher) change_watcher(action, path);
}

/// Repeats a system call that a signal interrupted, and throws if it fails.
template <class Call>
auto must(std::string_view action, const std::filesystem::path& path, Call call) {
  for (;;) {
    const auto result = call();
    if (result >= 0) return result;
    if (errno != EINTR) fail_to(action, path, errno);
  }
}

struct stat status_of(const std::filesystem::path& path, int descriptor) {
  struct stat status {};
  must("read", path, [&] { return fstat(descriptor, &status); });
  return status;
}

std::string_view remedy_for(int error) {
  switch (error) {
    case ENOSPC:
    case EDQUOT:
      return "; free some space, then run the same command to continue";
    case EFBIG:
      return "; raise the limit on file size (ulimit -f), then run the same command to continue";
    case EMFILE:
      return "; raise the limit on open files (ulimit -n), or run fewer studies at once";
    case EACCES:
    case EPERM:
    case EROFS:
      return "; correct the permissions or use another folder, then run the same command";
    default:
      return "";
  }
}

}  // namespace

void watch_changes(ChangeWatcher watcher) { change_watcher = std::move(watcher); }

void fail_to(std::string_view action, const std::filesystem::path& path, int error) {
  throw Failure(fmt::format("cannot {} {}: {}{}", action, path.string(),
                            std::generic_category().message(error), remedy_for(error)));
}

File::File(std::filesystem::path path, int descriptor)
    : path_(std::move(path)), descriptor_(descriptor) {}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      early_sync_(std::move(other.early_sync_)),
      sync_wanted_(std::move(other.sync_wanted_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(descriptor_, other.descriptor_);
  std::swap(early_sync_, other.early_sync_);
  std::swap(sync_wanted_, other.sync_wanted_);
  return *this;
}

File::~File() {
  if (early_sync_.valid()) early_sync_.wait();
  if (descriptor_ >= 0) close(descriptor_);
}

std::optional<File> File::open_to_read(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor >= 0) return File(path, descriptor);
  if (errno == ENOENT || errno == ENOTDIR || errno == ESTALE) return std::nullopt;
  fail_to("read", path, errno);
}

File File::open_to_write(const std::filesystem::path& path, const std::filesystem::path& shown) {
  announce("open", shown);
  const auto call = [&] { return open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666); };
  return {shown, must("write", shown, call)};
}

std::uint64_t File::size() const { return status_of(path_, descriptor_).st_size; }

std::int64_t File::modified() const {
  const timespec time = status_of(path_, descriptor_).st_mtim;
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

std::size_t File::read(std::uint64_t offset, std::span<char> into) const {
  std::size_t done = 0;
  while (done < into.size()) {
    const auto count = must("read", path_, [&] {
      return pread(descriptor_, &into[done], into.size() - done, static_cast<off_t>(offset + done));
    });
    if (count == 0) break;
    done += count;
  }
  return done;
}

std::uint64_t File::fingerprint() const {
  std::string piece(fingerprint_piece, '\0');
  std::uint64_t checksum = 0;
  for (std::uint64_t offset = 0, end = size(); offset < end; offset += piece.size()) {
    checksum = hash_bytes({piece.data(), read(offset, piece)}, checksum);
  }
  return checksum;
}

void File::write(std::uint64_t offset, std::string_view bytes) {
  announce("write", path_);
  while (!bytes.empty()) {
    const auto count = must("write", path_, [&] {
      return pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    });
    bytes.remove_prefix(count);
    offset += count;
  }
}

void File::truncate(std::uint64_t size) {
  announce("truncate", path_);
  must("write", path_, [&] { return ftruncate(descriptor_, static_cast<off_t>(size)); });
}

void File::start_sync() {
  *sync_wanted_ = true;
  if (early_sync_.valid() &&
      early_sync_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout) {
    return;
  }
  finish_early_sync();
  early_sync_ = std::async([file = descriptor_, wanted = sync_wanted_] {
    while (wanted->exchange(false)) {
      if (fdatasync(file) != 0) return errno;
    }
    return 0;
  });
}

void File::finish_early_sync() {
  const int error = early_sync_.valid() ? early_sync_.get() : 0;
  if (error != 0 && error != EINTR && error != EINVAL) fail_to("write", path_, error);
}

void File::sync() {
  announce("sync", path_);
  finish_early_sync();
  // Some file systems cannot sync a folder, and say EINVAL.
  must("write", path_, [&] { return fsync(descriptor_) == 0 || errno == EINVAL ? 0 : -1; });
}

std::string free_suffix(const std::filesystem::path& folder, const std::vector<std::string>& names,
                        std::string_view label) {
  for (int number = 1;; ++number) {
    std::string suffix = fmt::format(".{}-{}", label, number);
    const auto taken = [&](const std::string& name) {
      return is_present(folder / (name + suffix));
    };
    if (std::ranges::none_of(names, taken)) return suffix;
  }
}

bool is_present(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

std::vector<std::string> names_in(const std::filesystem::path& folder, std::string_view prefix) {
  std::error_code error;
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    std::string name = entry.path().filename().string();
    if (name.starts_with(prefix)) names.push_back(std::move(name));
  }
  if (error) fail_to("read", folder, error.value());
  return names;
}

std::optional<std::string> read_start(const std::filesystem::path& path, std::size_t most) {
  const auto file = File::open_to_read(path);
  if (!file) return std::nullopt;
  std::string bytes(std::min<std::uint64_t>(file->size(), most), '\0');
  bytes.resize(file->read(0, bytes));
  return bytes;
}

std::optional<std::uint64_t> fingerprint(const std::filesystem::path& path) {
  const auto file = File::open_to_read(path);
  return file ? std::optional(file->fingerprint()) : std::nullopt;
}

void create_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) fail_to("create", folder, error.value());
}

void sync_folder(const std::filesystem::path& folder) {
  if (auto entries = File::open_to_read(folder)) entries->sync();
}

void rename_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  announce("rename", to);
  must("write", to, [&] { return std::rename(from.c_str(), to.c_str()); });
}

void duplicate_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  announce("link", to);
  if (link(from.c_str(), to.c_str()) == 0) return;
  std::error_code error;
  std::filesystem::copy_file(from, to, error);
  if (error) fail_to("write", to, error.value());
}

}  // namespace netfit::store
