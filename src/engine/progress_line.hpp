#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/task_source.hpp"

namespace netfit::engine {

/// The state of all the sources together.
struct Tally {
  std::string name;
  Progress progress;
  std::uint64_t computed = 0;  ///< in this run
  double seconds = 0;          ///< of this run
  bool over = false;
};

/// Such as "45 s", "3 min 20 s" and "2 d 4 h".
std::string format_duration(double seconds);

/// Done, total, rate and time left. For a terminal of `columns` it has a bar, and never wraps.
std::string describe(const Tally& tally, std::optional<std::size_t> columns = std::nullopt);

/// Progress on standard error: a bar that is redrawn on a terminal, and otherwise lines that grow
/// rarer as the run goes on.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  bool due(double seconds) const { return seconds >= next_; }
  void show(const Tally& tally);
  /// Takes the bar away, so that other text can be printed.
  void erase();

 private:
  int terminal_;  ///< a file descriptor, only to ask for the width; -1 for a log
  bool drawn_ = false;
  double next_;
};

}  // namespace netfit::engine
