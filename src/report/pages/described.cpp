#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "core/error.hpp"
#include "core/suggest.hpp"
#include "report/output/output.hpp"
#include "report/pages/pages.hpp"

namespace netfit::report {
namespace {

/// Far above what a page can show, and low enough to refuse a bomb of aliases quickly.
constexpr std::size_t most_items = 2'000'000;

class PageReader {
 public:
  explicit PageReader(std::filesystem::path file) : file_(std::move(file)) {}

  Page page(const YAML::Node& node) {
    expect_keys(node, {"format", "title", "subtitle", "verdict", "sections"});
    if (value(node, "format", 0) != 1)
      refuse(node, "this is not a page of format 1; add format: 1");
    return {.title = text(node, "title"),
            .subtitle = text(node, "subtitle"),
            .verdict = text(node, "verdict"),
            .sections = list(node["sections"], &PageReader::section)};
  }

 private:
  [[noreturn]] void refuse(const YAML::Node& node, std::string_view message) const {
    throw InputError(file_.string(), std::max(node.Mark().line, 0) + 1, message);
  }

  void expect_keys(const YAML::Node& node, const Texts& known) const {
    if (!node.IsMap()) refuse(node, fmt::format("expected keys such as '{}'", known.front()));
    for (const auto& entry : node) {
      const auto key = entry.first.as<std::string>();
      if (std::ranges::count(known, key) > 0) continue;
      refuse(entry.first, fmt::format("unknown key '{}'; {}", key, suggest(key, known)));
    }
  }

  template <class Value>
  static Value value(const YAML::Node& node, const char* key, Value fallback) {
    return node[key] && !node[key].IsNull() ? node[key].as<Value>() : fallback;
  }
  static std::string text(const YAML::Node& node, const char* key) {
    return value<std::string>(node, key, "");
  }

  template <class Item>
  std::vector<Item> list(const YAML::Node& node, Item (PageReader::*read)(const YAML::Node&)) {
    std::vector<Item> items;
    if (!node) return items;
    if (!node.IsSequence()) refuse(node, "expected a list");
    items_ += node.size();
    if (items_ > most_items) refuse(node, fmt::format("a page holds at most {} items", most_items));
    for (const auto& item : node) items.push_back((this->*read)(item));
    return items;
  }

  double number(const YAML::Node& node) { return node.IsNull() ? not_a_number : node.as<double>(); }
  std::string line(const YAML::Node& node) { return node.IsNull() ? "" : node.as<std::string>(); }
  Texts row(const YAML::Node& node) { return list(node, &PageReader::line); }

  Axis axis(const YAML::Node& node) {
    if (!node) return {};
    expect_keys(node, {"label", "log", "from", "to"});
    Axis axis{text(node, "label"), value(node, "log", false)};
    if (node["from"]) axis.from = number(node["from"]);
    if (node["to"]) axis.to = number(node["to"]);
    if (!drawable(axis.from.value_or(1), axis.log) || !drawable(axis.to.value_or(1), axis.log) ||
        axis.from.value_or(-infinity) >= axis.to.value_or(infinity)) {
      refuse(node, "an axis needs from < to, both finite, and above 0 if it is logarithmic");
    }
    return axis;
  }

  Series series(const YAML::Node& node) {
    expect_keys(node, {"label", "mark", "colour", "x", "y", "error"});
    const Texts marks{"line", "dashed", "thin", "points", "open-points", "joined-points", "dots"};
    const auto name = value<std::string>(node, "mark", "line");
    const auto mark = std::ranges::find(marks, name);
    if (mark == marks.end())
      refuse(node, fmt::format("unknown mark '{}'; {}", name, suggest(name, marks)));
    const std::string colour = text(node, "colour");
    Series series{text(node, "label"), static_cast<Mark>(mark - marks.begin()),
                  colour == "black"  ? black
                  : colour == "grey" ? grey
                                     : value<std::uint16_t>(node, "colour", 0)};
    const Numbers x = list(node["x"], &PageReader::number),
                  y = list(node["y"], &PageReader::number);
    const Numbers error =
        node["error"] ? list(node["error"], &PageReader::number) : Numbers(x.size(), not_a_number);
    if (y.size() != x.size() || error.size() != x.size())
      refuse(node, "x, y and error differ in length");
    for (std::size_t i = 0; i < x.size(); ++i) series.add(x[i], y[i], error[i]);
    return series;
  }

  Figure figure(const YAML::Node& node) {
    expect_keys(node, {"name", "title", "caption", "x", "y", "series", "network"});
    const std::string name = text(node, "name");
    const auto plain = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '-';
    };
    if (name.empty() || !std::ranges::all_of(name, plain) || !names_.insert(name).second) {
      refuse(node, "a figure needs a name of its own, of letters, digits and hyphens");
    }
    const auto network = file_.parent_path() / text(node, "network");
    if (node["network"] && !std::filesystem::is_regular_file(network)) {
      refuse(node["network"],
             fmt::format("there is no file {}; --draw makes one", network.string()));
    }
    return {.name = name,
            .title = text(node, "title"),
            .caption = text(node, "caption"),
            .x = axis(node["x"]),
            .y = axis(node["y"]),
            .series = list(node["series"], &PageReader::series),
            .network = node["network"] ? file_bytes(network) : ""};
  }

  Section section(const YAML::Node& node) {
    expect_keys(node, {"heading", "paragraphs", "table", "notes", "figures"});
    return {.heading = text(node, "heading"),
            .paragraphs = row(node["paragraphs"]),
            .grids = {list(node["table"], &PageReader::row)},
            .notes = row(node["notes"]),
            .figures = list(node["figures"], &PageReader::figure)};
  }

  std::filesystem::path file_;
  std::set<std::string> names_;
  std::size_t items_ = 0;
};

}  // namespace

Page described_page(const std::filesystem::path& description) {
  if (!std::filesystem::is_regular_file(description)) {
    throw InputError("there is no file " + description.string());
  }
  try {
    return PageReader(description).page(YAML::LoadFile(description));
  } catch (const YAML::Exception& error) {
    throw InputError(
        description.string(), std::max(error.mark.line, 0) + 1,
        error.msg + "; a page is plain YAML, indented with spaces, not tabs (docs/reports.md)");
  }
}

}  // namespace netfit::report
