#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace netfit::store {

/// A process, named so that no other can be taken for it, even once its number is reused.
struct Process {
  std::uint64_t machine = 0;  ///< equal where process numbers mean the same
  std::uint64_t id = 0;
  std::uint64_t birth = 0;  ///< clock ticks from boot to its start
  std::uint64_t parent = 0;
  std::string host;

  static Process self();
};

enum class Life {
  unknown,  ///< on another machine, or hidden from this user
  dead,
  orphaned,  ///< alive, but whatever started it is gone
  alive,
};

Life life_of(const Process& process);

}  // namespace netfit::store
