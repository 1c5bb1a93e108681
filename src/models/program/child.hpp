#pragma once

#include <chrono>

#include "models/program/spawn.hpp"
#include "models/program/workplace.hpp"

namespace netfit::models {

/// A running program. It ends with this object or with netfit, and so does all that it started.
class Child {
 public:
  /// Throws CannotStart.
  static std::unique_ptr<Child> start(const Program& program);
  ~Child();

  struct Limits {
    double seconds = 0;  ///< 0 for none
    std::size_t bytes = 0;
    /// If set, it is called at least once a second with the seconds waited, and may throw.
    std::function<void(double)> while_waiting;
  };
  /// Writes the line, and returns the next that is not blank. After a Failure the child is of no
  /// more use.
  std::string& ask(std::string_view line, const Limits& limits);
  /// Throws Failure if the program writes unasked within so many milliseconds.
  void expect_silence(int milliseconds);
  /// Throws Failure with the end of the program's standard error.
  [[noreturn]] void fail(std::string_view cause);

 private:
  explicit Child(const Program& program);
  bool transfer(std::string_view& unsent, int milliseconds);
  [[noreturn]] void fail_unanswered(std::string cause, bool timed_out);
  bool has_ended() const;
  int end();

  const Workplace place_;
  Pipe lifeline_, input_, output_, errors_;
  pid_t guard_ = 0, program_ = 0;
  std::string answer_, error_text_;
  std::size_t answers_ = 0;
};

}  // namespace netfit::models
