#include "study/yaml/field.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/numbers.hpp"
#include "core/suggest.hpp"
#include "data/input_file.hpp"

namespace netfit::study {
namespace {

std::string shown_value(const Node& node) {
  switch (node.kind) {
    case Node::Kind::scalar:
      return data::excerpt(node.text);
    case Node::Kind::list:
      return node.children.empty() ? "an empty list" : "a list";
    case Node::Kind::map:
      return "a set of keys";
    case Node::Kind::empty:
      break;
  }
  return "empty";
}

/// Inside braces, `{from:1}` and `{from: 0,5}` are valid YAML with surprising keys.
std::string remedy_for_key(const std::string& key, const std::vector<std::string>& known) {
  if (key.find(':') != std::string::npos) return "put a space after the colon";
  if (parse_number(key)) return "write numbers with a decimal point and no comma";
  return suggest(key, known);
}

}  // namespace

void refuse_repeated(const Node& first, const Node& again) {
  if (&first == &again) return;
  const std::size_t line = first.location.line;
  again.location.refuse(fmt::format("the key {} is repeated{}; keep one of them",
                                    data::excerpt(again.key),
                                    line > 0 ? fmt::format(" (first on line {})", line) : ""));
}

void Field::want(std::string_view wanted) const {
  refuse(fmt::format("{} is {}; give {}", name_, shown_value(*node_), wanted));
}

const std::string& Field::text() const {
  if (!is_scalar() || node_->text.empty()) want("a single value");
  return node_->text;
}

double Field::number() const {
  if (const auto value = parse_number(node_->text)) return *value;
  if (node_->text.find(',') != std::string::npos) {
    want("a number with a decimal point, such as 0.5; a list goes in brackets, such as [1, 2]");
  }
  want("a finite number, such as 0.5 or 1e-3");
}

std::int64_t Field::count(std::int64_t least, std::int64_t most) const {
  const auto value = parse_count(node_->text);
  if (value && *value >= least && *value <= most) return *value;
  want(fmt::format("a whole number from {} to {}", least, most));
}

bool Field::flag() const {
  const std::string word = plain_key(node_->text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  want("true or false");
}

std::size_t Field::index_among(std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, plain_key(node_->text));
  if (found != names.end()) return found - names.begin();
  refuse(fmt::format("{} is {}; {}", name_, shown_value(*node_),
                     suggest(node_->text, {names.begin(), names.end()})));
}

std::vector<Field> Field::items() const {
  if (is_scalar() || is_map()) return {*this};
  if (node_->children.empty()) want("at least one value");
  std::vector<Field> items;
  items.reserve(node_->children.size());
  for (const Node& child : node_->children) items.emplace_back(child, "an item of " + name_);
  return items;
}

void Field::allow_keys(const std::vector<std::string>& keys) const {
  if (is_scalar() || is_list()) {
    want(fmt::format("keys with their values, such as {{{}: ...}}",
                     keys.empty() ? "a" : keys.front()));
  }
  for (const Node& child : node_->children) {
    refuse_repeated(*std::ranges::find(node_->children, child.key, &Node::key), child);
    if (std::ranges::find(keys, child.key) != keys.end()) continue;
    child.location.refuse(fmt::format("unknown key {}{}; {}", data::excerpt(child.key),
                                      name_.empty() ? "" : " in " + name_,
                                      remedy_for_key(child.key, keys)));
  }
}

std::string Field::name_of_member(std::string_view key) const {
  return fmt::format("{}{}{}", name_, name_.empty() ? "" : ".", key);
}

std::optional<Field> Field::find(std::string_view key) const {
  const auto found = std::ranges::find(node_->children, key, &Node::key);
  if (found == node_->children.end()) return std::nullopt;
  return Field(*found, name_of_member(key));
}

Field Field::need(std::string_view key, std::string_view example) const {
  if (auto member = find(key)) return *member;
  refuse(fmt::format("{} is missing; add it, such as {}: {}", name_of_member(key), key, example));
}

void Field::forbid(const std::vector<std::string>& keys, std::string_view reason) const {
  for (const auto& key : keys) {
    if (const auto member = find(key)) {
      member->refuse(fmt::format("{} does not apply, since {}; remove it", member->name(), reason));
    }
  }
}

}  // namespace netfit::study
