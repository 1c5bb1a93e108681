#include "data/text/gutenberg.hpp"

#include <vector>

#include "data/tables/cells.hpp"

namespace netfit::data {
namespace {

/// The text of a book starts or stops at these bytes of the file.
struct BookMarker {
  std::size_t begin = 0, end = 0;
  bool starts = false;
};

std::string_view take_bare_line(std::string_view& text) {
  return trimmed(without_byte_order_mark(take_until(text, "\n")));
}

bool is_marker(std::string_view line, std::string_view words) {
  if (!line.starts_with("***")) return false;
  line = trimmed(line.substr(3));
  const std::string lower = ascii_lower(line);
  return line.starts_with(words) ||
         (lower.starts_with(ascii_lower(words)) && contains(lower, "gutenberg"));
}

/// A long title carries a marker over further lines, the last of which ends with its stars.
void take_wrapped_lines(std::string_view line, std::string_view& text) {
  constexpr int most_further_lines = 4;
  std::string_view ahead = text;
  for (int count = 0; count < most_further_lines && !line.ends_with("**"); ++count) {
    line = take_bare_line(ahead);
    if (line.empty() || is_marker(line, "END OF ") || is_marker(line, "START OF ")) return;
  }
  if (line.ends_with("**")) text = ahead;
}

std::vector<BookMarker> find_markers(std::string_view text) {
  std::vector<BookMarker> markers;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t begin = text.size() - rest.size();
    const std::string_view line = take_bare_line(rest);
    const bool starts = is_marker(line, "START OF ");
    if (!starts && !is_marker(line, "END OF ")) continue;
    take_wrapped_lines(line, rest);
    markers.push_back({begin, text.size() - rest.size(), starts});
  }
  return markers;
}

bool is_old_footer(std::string_view line) {
  const std::string key = name_key(line.substr(0, 60));
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"endof", "endofthe", "endofthis", "end", "theendof",
                                              "theendofthe", "endofthecopyrighted"},
      [&](std::string_view opening) {
        return key.starts_with(opening) && key.find("projectgutenberg") == opening.size();
      });
}

/// Until 2003 a text came after the "small print", or now and then before it.
std::vector<BookMarker> find_old_markers(std::string_view text) {
  std::vector<BookMarker> markers;
  if (!contains(text, "SMALL PRINT")) return markers;
  std::size_t print_begin = 0;
  bool has_small_print = false;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t begin = text.size() - rest.size();
    const std::string_view line = take_bare_line(rest);
    const std::size_t end = text.size() - rest.size();
    if (is_old_footer(line) || is_marker(line, "END OF ")) {
      markers.push_back({begin, end, false});
    } else if (line.starts_with('*') && contains(line, "SMALL PRINT")) {
      if (contains(line, "START")) print_begin = begin;
      if (!contains(line, "*END")) continue;
      has_small_print = true;
      const bool text_follows = rest.find_first_not_of(" \t\n*\x1A") != std::string_view::npos;
      markers.push_back({text_follows ? begin : print_begin, end, text_follows});
    }
  }
  if (!has_small_print) markers.clear();
  std::ranges::sort(markers, {}, &BookMarker::begin);
  return markers;
}

}  // namespace

std::string keep_wanted_lines(std::string_view text, Range wanted) {
  auto markers = find_markers(text);
  bool inside = std::ranges::none_of(markers, &BookMarker::starts);
  if (auto old = inside ? find_old_markers(text) : std::vector<BookMarker>(); !old.empty()) {
    markers = std::move(old);
    inside = !markers.front().starts;
  }
  std::string kept;
  kept.reserve(text.size() + 1);
  auto marker = markers.begin();
  std::int64_t number = 1;
  for (std::string_view rest = text; !rest.empty(); ++number) {
    const std::size_t begin = text.size() - rest.size();
    const std::string_view line = take_until(rest, "\n");
    while (marker != markers.end() && marker->end <= begin) inside = (marker++)->starts;
    const bool in_marker = marker != markers.end() && marker->begin <= begin;
    if (inside && !in_marker && number >= wanted.from && number <= wanted.to) kept += line;
    kept += '\n';
  }
  return kept;
}

}  // namespace netfit::data
