#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace netfit::study {

inline constexpr std::size_t most_study_bytes = 1 << 20;
inline constexpr std::size_t most_study_values = 200'000;
inline constexpr std::size_t deepest_nesting = 20;

/// Where a value was written.
struct Location {
  std::shared_ptr<const std::string> source;  ///< a file's name, or a --set option
  std::size_t line = 0;                       ///< from 1; 0 on the command line

  /// Throws InputError.
  [[noreturn]] void refuse(std::string_view message) const;
};

/// YAML with its aliases written out.
struct Node {
  enum class Kind { empty, scalar, list, map };

  Kind kind = Kind::empty;
  Location location;  ///< of the key, for a member of a map
  std::string key;    ///< as plain_key() spells it
  std::string text;
  std::vector<Node> children;
  std::string typed_key;
};

/// One YAML document within the limits above. With `start.line` 0, every location is `start`.
Node parse_document(std::string yaml, const Location& start);

/// Applies `KEY=VALUE` to a map. The value `null` removes the key.
void apply_override(Node& root, const std::string& assignment);

/// In lower case, with a parameter's Greek spelling replaced by its name.
std::string plain_key(std::string_view key);

/// Any text as one YAML scalar that may stand inside brackets.
std::string yaml_scalar(const std::string& text);

}  // namespace netfit::study
