#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace netfit {

enum class ExitStatus { done = 0, failure = 1, bad_input = 2, incomplete = 3, stopped = 75 };

/// A bad command, study or data file. The message names the cause and the remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  /// `line` counts from 1.
  InputError(std::string_view file, std::size_t line, std::string_view message)
      : std::runtime_error(std::string(file) + ':' + std::to_string(line) + ": " +
                           std::string(message)) {}
};

/// The machine let us down, as with a full disk. Bugs throw std::logic_error instead.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace netfit
