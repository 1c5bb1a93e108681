#include "store/lease/process.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/cores.hpp"
#include "core/hash.hpp"

namespace netfit::store {
namespace {

struct KernelEntry {
  char state = '?';
  std::uint64_t parent = 0;
  std::uint64_t birth = 0;
};

std::string first_line_of(const std::string& file) {
  std::string line;
  std::ifstream in(file);
  std::getline(in, line);
  return line;
}

/// Fields 3, 4 and 22 of /proc/ID/stat; see proc(5).
std::optional<KernelEntry> kernel_entry(std::uint64_t id) {
  const std::string line = first_line_of(fmt::format("/proc/{}/stat", id));
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  KernelEntry entry;
  fields >> entry.state >> entry.parent;
  std::string skipped;
  for (int field = 5; field < 22; ++field) fields >> skipped;
  if (!(fields >> entry.birth)) return std::nullopt;
  return entry;
}

/// Fit for a file's name.
std::string plain_host_name() {
  std::string host = host_name();
  std::replace_if(
      host.begin(), host.end(), [](char letter) { return letter <= ' ' || letter == '/'; }, '_');
  return host;
}

/// Containers on one host share its boot, but number their processes apart.
std::uint64_t machine_id() {
  std::error_code ignored;
  return hash_bytes(plain_host_name() + first_line_of("/proc/sys/kernel/random/boot_id") +
                    std::filesystem::read_symlink("/proc/self/ns/pid", ignored).string());
}

}  // namespace

Process Process::self() {
  const auto id = static_cast<std::uint64_t>(getpid());
  const auto entry = kernel_entry(id).value_or(KernelEntry{});
  return {machine_id(), id, entry.birth, entry.parent, plain_host_name()};
}

Life life_of(const Process& process) {
  if (process.machine != machine_id()) return Life::unknown;
  const auto entry = kernel_entry(process.id);
  if (!entry) {
    const bool absent = kill(static_cast<pid_t>(process.id), 0) != 0 && errno == ESRCH;
    return absent ? Life::dead : Life::unknown;
  }
  if (entry->birth != process.birth || entry->state == 'Z' || entry->state == 'X') {
    return Life::dead;
  }
  return entry->parent == process.parent ? Life::alive : Life::orphaned;
}

}  // namespace netfit::store
