#pragma once

#include <optional>
#include <string>

#include "engine/engine.hpp"

namespace netfit::cli {

/// Such as "45 s", "3 min 20 s" and "2 d 4 h".
std::string format_duration(double seconds);

/// Done, total, rate and time left. For a terminal of `columns` it has a bar, and never wraps.
std::string describe(const engine::RunProgress& tally,
                     std::optional<std::size_t> columns = std::nullopt);

/// Progress on standard error: a bar that is redrawn on a terminal, and otherwise lines that grow
/// rarer as the run goes on.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// Does nothing if it is too soon for another line.
  void show(const engine::RunProgress& tally);
  void note(const std::string& text);
  /// Takes the bar away, so that other text can be printed.
  void erase();

 private:
  int terminal_;  ///< a file descriptor, only to ask for the width; -1 for a log
  bool drawn_ = false;
  double next_;
};

}  // namespace netfit::cli
