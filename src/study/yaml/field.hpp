#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "study/yaml/document.hpp"

namespace netfit::study {

inline constexpr std::int64_t largest_count = std::int64_t{1} << 53;

/// Unless the two members of a map are one.
void refuse_repeated(const Node& first, const Node& again);

/// A value of a study under its dotted name. Each reader throws an InputError with the location and
/// the remedy if the value is not of its kind.
class Field {
 public:
  explicit Field(const Node& node, std::string name = "") : node_(&node), name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  const Node& node() const { return *node_; }
  const std::string& key() const { return node_->key; }
  const Location& location() const { return node_->location; }
  bool is_scalar() const { return node_->kind == Node::Kind::scalar; }
  bool is_list() const { return node_->kind == Node::Kind::list; }
  bool is_map() const { return node_->kind == Node::Kind::map; }

  [[noreturn]] void refuse(std::string_view message) const { node_->location.refuse(message); }
  /// "NAME is VALUE; give WANTED".
  [[noreturn]] void want(std::string_view wanted) const;
  /// Adds this location to an InputError from `read`.
  template <class Read>
  auto placed(const Read& read) const {
    try {
      return read();
    } catch (const InputError& error) {
      refuse(error.what());
    }
  }

  const std::string& text() const;
  double number() const;
  std::int64_t count(std::int64_t least, std::int64_t most = largest_count) const;
  bool flag() const;
  /// The enumerator whose name this is.
  template <class Enum>
  Enum choice(std::span<const std::string_view> names) const {
    return static_cast<Enum>(index_among(names));
  }
  /// The items of a list that is not empty. A single value is a list of one.
  std::vector<Field> items() const;

  /// Checks that this is a map, or empty, and has no other keys than these, and none twice.
  void allow_keys(const std::vector<std::string>& keys) const;
  std::optional<Field> find(std::string_view key) const;
  Field need(std::string_view key, std::string_view example) const;
  /// Refuses any of these keys, since they do not apply.
  void forbid(const std::vector<std::string>& keys, std::string_view reason) const;

 private:
  std::size_t index_among(std::span<const std::string_view> names) const;
  std::string name_of_member(std::string_view key) const;

  const Node* node_;
  std::string name_;
};

}  // namespace netfit::study
