// yaml-cpp's own tree hides repeated keys and lets aliases explode when walked, so the tree is
// built here from its parser's events.
#include "study/yaml/document.hpp"

#include <fmt/core.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

#include "data/input_file.hpp"

namespace netfit::study {
namespace {

constexpr std::size_t most_expanded_bytes = 8 * most_study_bytes;

class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(const Location& start) : start_(start) { root_.location = start; }

  Node take_root() { return std::move(root_); }
  Location place_of(const YAML::Mark& mark) const {
    const bool numbered = start_.line > 0 && mark.line >= 0;
    return {start_.source, start_.line + (numbered ? mark.line : 0)};
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a stray comma, yaml-cpp would find empty documents without end.
    if (std::exchange(document_start_, mark.pos) == mark.pos) {
      place_of(mark).refuse("not valid YAML; remove the stray comma or bracket");
    }
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    attach(fresh(Node::Kind::empty, mark), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = fresh(Node::Kind::scalar, mark);
    node.text = value;
    attach(std::move(node), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) place_of(mark).refuse("an alias refers to itself; write it out");
    charge(found->second, place_of(mark), open_.size());
    Node copy = found->second;
    copy.location = place_of(mark);
    attach(std::move(copy), YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open_.push_back({fresh(Node::Kind::list, mark), anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open_.push_back({fresh(Node::Kind::map, mark), anchor});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Collection {
    Node node;
    YAML::anchor_t anchor;
    std::optional<Node> key;
  };

  Node fresh(Node::Kind kind, const YAML::Mark& mark) {
    Node node{kind, place_of(mark)};
    charge(node, node.location, open_.size());
    return node;
  }

  void charge(const Node& node, const Location& location, std::size_t depth) {
    if (depth > deepest_nesting) {
      location.refuse(
          fmt::format("nested more than {} levels deep; a study needs 4", deepest_nesting));
    }
    bytes_ += node.key.size() + node.text.size();
    if (++values_ > most_study_values || bytes_ > most_expanded_bytes) {
      location.refuse(fmt::format(
          "too large with its aliases written out (the limit is {} values); keep long lists of "
          "points in a table, with sweep: {{design: list, file: FILE}}",
          most_study_values));
    }
    for (const Node& child : node.children) charge(child, location, depth + 1);
  }

  void close() {
    Collection done = std::move(open_.back());
    open_.pop_back();
    attach(std::move(done.node), done.anchor);
  }

  void attach(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchored_[anchor] = node;
    if (open_.empty()) {
      set_root(std::move(node));
    } else if (open_.back().node.kind == Node::Kind::list) {
      open_.back().node.children.push_back(std::move(node));
    } else {
      attach_to_map(open_.back(), std::move(node));
    }
  }

  void set_root(Node node) {
    if (node.kind == Node::Kind::empty) return;
    if (root_.kind != Node::Kind::empty) {
      node.location.refuse("a second YAML document begins here; keep one study in each file");
    }
    root_ = std::move(node);
  }

  static void attach_to_map(Collection& map, Node node) {
    if (!map.key) {
      if (node.kind != Node::Kind::scalar) node.location.refuse("a key must be a plain name");
      map.key = std::move(node);
      return;
    }
    node.key = plain_key(map.key->text);
    node.typed_key = map.key->text;
    node.location = map.key->location;
    map.node.children.push_back(std::move(node));
    map.key.reset();
  }

  Location start_;
  Node root_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, Node> anchored_;
  std::size_t values_ = 0, bytes_ = 0;
  std::optional<int> document_start_;
};

const char* syntax_remedy(const std::string& yaml) {
  if (yaml.find("\u00a0") != std::string::npos) return "replace no-break spaces with plain ones";
  if (yaml.find(" ? ") != std::string::npos) return "put a formula with ? and : in quotes";
  const bool tabs = yaml.starts_with('\t') || yaml.find("\n\t") != std::string::npos;
  return tabs ? "indent with spaces, not tabs"
              : "check the indentation, brackets and quotes, and the space after each colon";
}

}  // namespace

Node parse_document(std::string yaml, const Location& start) {
  // yaml-cpp takes no carriage return alone for the end of a line.
  if (yaml.find('\n') == std::string::npos) std::ranges::replace(yaml, '\r', '\n');
  TreeBuilder builder(start);
  std::istringstream stream(yaml);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    builder.place_of(error.mark)
        .refuse(
            fmt::format("not valid YAML: {}; {}", data::excerpt(error.msg), syntax_remedy(yaml)));
  }
  return builder.take_root();
}

std::string yaml_scalar(const std::string& text) {
  YAML::Emitter out;
  out << YAML::DoubleQuoted << text;
  return out.c_str();
}

}  // namespace netfit::study
