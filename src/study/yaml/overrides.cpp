#include <algorithm>

#include "data/input_file.hpp"
#include "models/formula/names.hpp"
#include "study/yaml/document.hpp"

namespace netfit::study {
namespace {

std::vector<std::string> dotted_keys(std::string_view dotted, const Location& location) {
  std::vector<std::string> keys;
  for (std::size_t begin = 0; begin <= dotted.size();) {
    const std::size_t end = std::min(dotted.find('.', begin), dotted.size());
    keys.emplace_back(dotted.substr(begin, end - begin));
    if (keys.back().empty() || keys.size() > deepest_nesting) {
      location.refuse("the key is not valid; write one such as seed or parameters.mu");
    }
    begin = end + 1;
  }
  return keys;
}

/// Letter case counts only in the names of a user's own model.
auto find_member(const Node& root, Node& parent, const std::string& key) {
  const auto model = std::ranges::find(root.children, "model", &Node::key);
  const bool own =
      model != root.children.end() && model->kind == Node::Kind::map &&
      (parent.key == "parameters" || parent.key == "formulas" || parent.key == "start");
  return std::ranges::find_if(parent.children, [&](const Node& child) {
    return own ? models::latin_spelling(child.typed_key) == models::latin_spelling(key)
               : child.key == plain_key(key);
  });
}

void replace_value(Node& member, Node value) {
  value.key = std::move(member.key);
  value.typed_key = std::move(member.typed_key);
  member = std::move(value);
}

Node& member_to_set(const Node& root, Node& parent, const std::string& key,
                    const Location& location) {
  if (parent.kind != Node::Kind::map) replace_value(parent, {Node::Kind::map, location});
  const auto found = find_member(root, parent, key);
  if (found != parent.children.end()) return *found;
  parent.children.push_back({.location = location, .key = plain_key(key), .typed_key = key});
  return parent.children.back();
}

void remove_member(Node& root, const std::vector<std::string>& keys, const Location& location) {
  Node* parent = &root;
  for (const auto& key : keys) {
    auto& members = parent->children;
    const auto found = find_member(root, *parent, key);
    if (found == members.end()) location.refuse("the study has no such key to remove");
    if (&key == &keys.back()) {
      members.erase(found);
    } else {
      parent = &*found;
    }
  }
}

}  // namespace

void apply_override(Node& root, const std::string& assignment) {
  const Location location{
      std::make_shared<const std::string>("--set " + data::excerpt(assignment))};
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) location.refuse("write KEY=VALUE, such as parameters.mu=0.05");
  const auto keys = dotted_keys(std::string_view(assignment).substr(0, equals), location);
  const std::string text = assignment.substr(equals + 1);
  if (text == "null") return remove_member(root, keys, location);

  Node value = parse_document(text, location);
  if (value.kind == Node::Kind::empty) location.refuse("give a value, or null to remove the key");
  Node* node = &root;
  for (const auto& key : keys) node = &member_to_set(root, *node, key, location);
  replace_value(*node, std::move(value));
}

}  // namespace netfit::study
