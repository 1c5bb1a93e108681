#include "data/text/markup.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "data/tables/cells.hpp"
#include "data/tables/line_reader.hpp"
#include "data/text/element_text.hpp"
#include "data/text/text_options.hpp"

namespace netfit::data {
namespace {

/// Ends every line with LF.
std::string decoded_text(InputFile& file, const std::string& usual_encoding) {
  std::string text = file.read_rest(largest_text_bytes);
  if (const std::size_t at = text.find('\0'); at != std::string::npos) {
    throw InputError(file.name(),
                     1 + std::ranges::count(std::string_view(text).substr(0, at), '\n'),
                     fmt::format("a NUL byte: the file is binary or UTF-16; if it is text, {}",
                                 encoding_remedy));
  }
  if (!file.encoding()) text = InputFile(file.name(), text, usual_encoding).read_rest(SIZE_MAX);
  std::size_t length = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\r' || text[at + 1] != '\n')
      text[length++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(length);
  return text;
}

/// As for browsers, a byte order mark comes first, and Latin-1 stands for windows-1252.
std::string declared_encoding(std::string_view html) {
  constexpr std::size_t searched_bytes = 4096;
  const std::string opening = ascii_lower(html.substr(0, searched_bytes));
  const std::string_view key = contains(opening, "charset=") ? "charset=" : "encoding=";
  const std::size_t at = opening.find(key, opening.find(key == "charset=" ? "<meta" : "<?xml"));
  if (at == std::string::npos || html.starts_with(byte_order_mark)) return "UTF-8";
  std::string_view rest = std::string_view(opening).substr(at + key.size());
  if (rest.starts_with('"') || rest.starts_with('\'')) rest.remove_prefix(1);
  const std::string name(take_until(rest, "\"'; />\r\n"));
  return name == "iso-8859-1" || name == "latin1" ? "windows-1252" : name.empty() ? "UTF-8" : name;
}

/// Each token stays on its line. Where a treebank takes `du` apart into `de le`, the text has `du`.
std::string conllu_text(InputFile& file) {
  constexpr std::ptrdiff_t tabs = 9;
  const std::string bytes = decoded_text(file, "UTF-8");
  InputFile decoded(file.name(), bytes, {});
  LineReader lines(decoded);
  std::string text, last_part;
  for (; const auto line = lines.next(); text += '\n') {
    if (trimmed(*line).empty() || line->starts_with('#')) {
      last_part.clear();
      continue;
    }
    std::string_view rest = *line;
    const std::string_view id = take_until(rest, "\t"), form = take_until(rest, "\t");
    if (std::ranges::count(*line, '\t') != tabs || !has_digit(id) ||
        id.find_first_not_of("0123456789-.") != std::string_view::npos) {
      lines.refuse(
          "a line of CoNLL-U has ten cells separated by tabs, the first a number; mend it");
    }
    if (last_part.empty() && !contains(id, ".")) text += form;
    if (id == last_part) last_part.clear();
    if (contains(id, "-")) last_part = id.substr(id.find('-') + 1);
  }
  return text;
}

}  // namespace

std::string plain_text(InputFile& file, Format format, Notes& notes) {
  if (format == Format::text) return decoded_text(file, "UTF-8");
  notes.push_back(fmt::format("{}: read as {}", file.name(), format_title(format)));
  if (format == Format::conllu) return conllu_text(file);
  if (format == Format::tei) return tei_text(file, notes);
  const std::string html = decoded_text(file, declared_encoding(file.peek()));
  return html_text(file.name(), without_byte_order_mark(html));
}

}  // namespace netfit::data
