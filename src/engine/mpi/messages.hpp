#pragma once

#include <cstddef>
#include <string>
#include <variant>

#include "engine/batch.hpp"

namespace netfit::engine {
namespace message {

// From the master. A run lasts from Begin to Halt.
struct Begin {
  std::size_t threads;
};
struct Introduce {
  std::size_t source;
  std::string job;
};
struct Assign {
  std::size_t thread;
  Batch batch;
};
struct Recall {
  std::size_t thread;
};
struct Forget {
  std::size_t source;
};
/// Outside a run it only asks for Halted.
struct Halt {};
/// Sent back at once.
struct Ping {};

// From the other ranks, as is Report.
struct Hello {
  std::string host;
  std::int64_t process;
};
struct Signalled {
  int signal;
};
/// The last word on a run.
struct Halted {};

}  // namespace message

using Message = std::variant<message::Begin, message::Introduce, message::Assign, message::Recall,
                             message::Forget, message::Halt, message::Ping, message::Hello,
                             message::Signalled, message::Halted, Report>;

/// The bytes are those of memory, since all ranks are of one build. Two packets are no messages,
/// so that any two builds understand them: a rank's first names its build, and an empty one from
/// the master dismisses it.
std::string encode(const Message& message);
Message decode(const std::string& bytes);

}  // namespace netfit::engine
