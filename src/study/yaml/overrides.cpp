#include <algorithm>

#include "data/input_file.hpp"
#include "study/yaml/document.hpp"

namespace netfit::study {
namespace {

std::vector<std::string> dotted_keys(std::string_view dotted, const Location& location) {
  std::vector<std::string> keys;
  for (std::size_t begin = 0; begin <= dotted.size();) {
    const std::size_t end = std::min(dotted.find('.', begin), dotted.size());
    keys.push_back(plain_key(dotted.substr(begin, end - begin)));
    if (keys.back().empty() || keys.size() > deepest_nesting) {
      location.refuse("the key is not valid; write one such as seed or parameters.mu");
    }
    begin = end + 1;
  }
  return keys;
}

Node& member_to_set(Node& parent, const std::string& key, const Location& location) {
  if (parent.kind != Node::Kind::map) parent = {Node::Kind::map, location, parent.key};
  for (Node& child : parent.children) {
    if (child.key == key) return child;
  }
  parent.children.push_back({Node::Kind::empty, location, key});
  return parent.children.back();
}

void remove_member(Node& root, const std::vector<std::string>& keys, const Location& location) {
  Node* parent = &root;
  for (const auto& key : keys) {
    auto& members = parent->children;
    const auto found = std::ranges::find(members, key, &Node::key);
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
  for (const auto& key : keys) node = &member_to_set(*node, key, location);
  value.key = keys.back();
  *node = std::move(value);
}

}  // namespace netfit::study
