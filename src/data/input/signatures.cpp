#include "data/input/signatures.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "data/tables/layout.hpp"

namespace netfit::data {
namespace {

using namespace std::string_view_literals;

/// One format, under the marks that show it, which are separated by `|`.
struct FormatMark {
  std::string_view marks;
  std::optional<Format> format;
  std::string_view title, remedy;
};

constexpr std::string_view unpack_remedy = "unpack it, since only gzip is read packed";
constexpr std::string_view wos_remedy = "export the records as plain text or tab-delimited";
constexpr std::string_view resave_remedy = "save it as CSV or plain text";

constexpr auto binary_openings = std::to_array<FormatMark>(
    {{"PK\x03\x04",
      {},
      "a workbook, document or zip archive (xlsx, ods, docx, epub, zip)",
      "unpack it, or save it as CSV or plain text"},
     {"\xD0\xCF\x11\xE0", {}, "an Excel workbook or Word document (xls, doc)", resave_remedy},
     {"%PDF-", {}, "a PDF document", resave_remedy},
     {"BZh91AY|BZh11AY", {}, "a bzip2 archive", unpack_remedy},
     {"\xFD\x37zXZ", {}, "an xz archive", unpack_remedy},
     {"\x28\xB5\x2F\xFD", {}, "a zstd archive", unpack_remedy},
     {"\x89HDF", {}, "an HDF5 file", resave_remedy},
     {"PAR1\x15", {}, "a Parquet file", resave_remedy},
     {"MATLAB 5.0 MAT", {}, "a MATLAB file", resave_remedy},
     {"RDX2\n|RDX3\n|X\n\0\0"sv, {}, "an R data file", resave_remedy}});

/// In lower case, at the start of the first line that is not empty.
constexpr auto first_lines = std::to_array<FormatMark>(
    {{"%%matrixmarket|%matrixmarket", Format::matrix_market},

     {"fn clarivate|fn thomson|fn isi |fn web of", Format::web_of_science},
     {"# sent_id|# newdoc|# newpar|# global.columns", Format::conllu},
     {"publication type,authors,|publication type\tauthors\t|publication type;authors;",
      {},
      "a Web of Science workbook",
      wos_remedy},
     {"{\\rtf", {}, "an RTF document", resave_remedy},
     {"webvtt", {}, "WebVTT subtitles"},
     {"ty  - ", {}, "a RIS export"},
     {"pmid- ", {}, "a MEDLINE export"},
     {"@article{|@book{|@inproceedings{", {}, "BibTeX"},
     {"nodedef>", {}, "GDF"},
     {"dl n=|dl n =|dl nr=", {}, "UCINET's DL"},
     {">>graph6<<|>>sparse6<<", {}, "graph6"}});

/// In lower case, at the start of the first line that is no comment.
constexpr auto first_statements = std::to_array<FormatMark>(
    {{"*vertices|*network", Format::pajek},
     {"graph [|graph[|creator \"", Format::gml},
     {"\\documentclass", {}, "LaTeX"},
     {"graph {|digraph {|strict graph |strict digraph |digraph g {|graph g {",
      {},
      "Graphviz's DOT"}});

constexpr auto xml_roots = std::to_array<FormatMark>(
    {{"tei|tei.2|teicorpus|teicorpus.2", Format::tei},
     {"html|head|body|meta|title|div|p|h1|h2|pre|section|article|main", Format::html},
     {"graphml", Format::graphml},
     {"gexf", {}, "GEXF"},
     {"fictionbook", {}, "FictionBook (FB2)"},
     {"workbook", {}, "an Excel workbook", resave_remedy}});

constexpr auto extensions =
    std::to_array<FormatMark>({{".tei", Format::tei},
                               {".html|.htm|.xhtml", Format::html},
                               {".conllu", Format::conllu},
                               {".mtx", Format::matrix_market},
                               {".paj", Format::pajek},
                               {".gml", Format::gml},
                               {".graphml", Format::graphml},
                               {".ciw|.isi", Format::web_of_science},
                               {".xml", {}, "XML"},
                               {".md|.markdown", {}, "Markdown"},
                               {".rst", {}, "reStructuredText"},
                               {".tex", {}, "LaTeX"},
                               {".srt", {}, "SubRip subtitles"},
                               {".conll|.vrt", {}, "a corpus with one token a line"},
                               {".bib", {}, "BibTeX"},
                               {".ris", {}, "a RIS export"},
                               {".graph|.metis", {}, "METIS"},
                               {".gexf", {}, "GEXF"},
                               {".dot|.gv", {}, "Graphviz's DOT"},
                               {".dimacs|.gr|.clq|.col", {}, "DIMACS"},
                               {".adjlist", {}, "an adjacency list"},
                               {".lgl", {}, "LGL"},
                               {".dl", {}, "UCINET's DL"},
                               {".sif", {}, "Cytoscape's SIF"},
                               {".tgf", {}, "TGF"},
                               {".g6|.s6", {}, "graph6"}});

enum class MarkMatch { start, whole };

std::optional<FileType> find_mark(std::span<const FormatMark> table, std::string_view text,
                                  MarkMatch match) {
  for (const FormatMark& row : table) {
    for (std::string_view marks = row.marks; !marks.empty();) {
      const std::string_view mark = take_until(marks, "|");
      if (match == MarkMatch::start ? !text.starts_with(mark) : text != mark) continue;
      return FileType{row.format, std::string(row.title), std::string(row.remedy)};
    }
  }
  return {};
}

/// Takes lines off `text` up to the first that is not empty and starts with none of `comments`.
std::string_view take_filled_line(std::string_view& text, std::string_view comments = "") {
  while (!text.empty()) {
    const std::string_view line = trimmed(take_until(text, "\r\n"));
    if (!line.empty() && !contains(comments, line.substr(0, 1))) return line;
  }
  return {};
}

/// `<Preface>` or `<http://a> <http://b>` opens no XML, since nothing closes it.
std::optional<FileType> recognise_xml(std::string_view text) {
  const bool declared = text.starts_with("<?xml") || text.starts_with("<!doctype");
  if (text.starts_with("<!doctype html")) return FileType{Format::html};
  while (text.starts_with("<?") || text.starts_with("<!")) {
    const std::size_t end = text.starts_with("<!--") ? text.find("-->") : 1;
    text.remove_prefix(std::min(text.find('<', end), text.size()));
  }
  if (!text.starts_with('<')) return {};
  const std::string_view tag = text.substr(1, text.find_first_of(" \t\r\n>/") - 1);
  const std::string_view root = tag.substr(tag.find(':') + 1);
  if (auto known = find_mark(xml_roots, root, MarkMatch::whole)) return known;
  if (!declared && !contains(text, "</")) return {};
  return FileType{.title = fmt::format("XML with the root element {}", excerpt(root))};
}

/// `[Illustration]` or `[1] Preface` opens no JSON.
std::optional<FileType> recognise_json(std::string_view text) {
  const std::size_t value = text.find_first_not_of("[{ \t\r\n");
  if (!text.starts_with('{') && !text.starts_with('[')) return {};
  if (value != std::string_view::npos &&
      (!contains(text.substr(0, value), "{") || !contains("\"}", text.substr(value, 1)))) {
    return {};
  }
  const auto has = [&](std::string_view key) { return contains(text, key); };
  if (has("\"control_number\"")) return FileType{Format::inspire};
  if (has("openalex.org") || has("\"referenced_works\"") ||
      (has("\"meta\"") && has("\"results\""))) {
    return FileType{Format::openalex};
  }
  if (has("\"hits\"") || has("\"earliest_date\"")) return FileType{Format::inspire};
  if (!has("\"status\"") && !has("\"error\"")) return FileType{.title = "JSON of an unknown kind"};
  return FileType{.title = "a server's error message in JSON", .remedy = "fetch that page again"};
}

bool has_wos_tags(std::string_view row) {
  std::string tags = " ";
  while (!row.empty()) (tags += name_key(take_until(row, "\t,;"))) += ' ';
  return contains(tags, " py ") && contains(tags, " pt ") &&
         (contains(tags, " cr ") || contains(tags, " ut "));
}

/// Exports and treebanks that have no opening line of their own.
std::optional<FileType> recognise_rows(std::string_view text) {
  constexpr std::ptrdiff_t tabs_in_conllu = 9;
  const std::string_view row = take_filled_line(text, "#"), next = take_filled_line(text, "#");
  if (row == "pt j" && next.starts_with("au ")) return FileType{Format::web_of_science};
  if (has_wos_tags(row)) {
    if (contains(row, "\t")) return FileType{Format::web_of_science};
    return FileType{.title = "a Web of Science export saved as CSV",
                    .remedy = std::string(wos_remedy)};
  }
  if ((contains(row, "source title") && (contains(row, "eid") || contains(row, "cited by"))) ||
      (row == "scopus" && next.starts_with("export date"))) {
    return FileType{.title = "a Scopus export",
                    .remedy =
                        "its references are free text without ids, so fetch the same DOIs "
                        "from OpenAlex, or export from Web of Science"};
  }
  if ((row.starts_with("1\t") || row.starts_with("1-")) && contains(row, "\t_") &&
      std::ranges::count(row, '\t') == tabs_in_conllu) {
    return FileType{Format::conllu};
  }
  if (row == "graph" && next.starts_with('[')) return FileType{Format::gml};
  return {};
}

}  // namespace

std::string_view konect_header(std::string_view opening) {
  constexpr std::string_view weights =
      "  unweighted positive posweighted signed multisigned weighted multiweighted "
      "multiposweighted dynamic ";
  for (opening = without_byte_order_mark(opening);;) {
    opening.remove_prefix(std::min(opening.find_first_not_of(" \t\r\n"), opening.size()));
    const std::string_view header = opening;
    std::string_view line = take_filled_line(opening);
    if (!is_comment(line)) return {};
    line = trimmed(line.substr(1));
    const std::string_view kind = take_until(line, " \t");
    if (header.starts_with('%') && (kind == "bip" || kind == "sym" || kind == "asym") &&
        contains(weights, fmt::format(" {} ", take_until(line, " \t")))) {
      return header;
    }
  }
}

std::optional<FileType> recognise_binary(std::string_view opening) {
  constexpr std::size_t tar_mark_at = 257;
  if (opening.size() > tar_mark_at && opening.substr(tar_mark_at).starts_with("ustar") &&
      contains(opening, "\0"sv)) {
    return FileType{.title = "a tar archive", .remedy = "unpack it"};
  }
  return find_mark(binary_openings, opening, MarkMatch::start);
}

std::optional<FileType> recognise_file(std::string_view name, std::string_view opening) {
  if (auto type = recognise_binary(opening)) return type;
  const std::string lower = ascii_lower(without_byte_order_mark(opening));
  std::string_view text = lower;
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  std::string_view rest = text;
  std::filesystem::path path = ascii_lower(name);
  if (path.extension() == ".gz") path = path.stem();

  auto type = find_mark(first_lines, take_filled_line(rest), MarkMatch::start);
  rest = text;
  if (!type) type = find_mark(first_statements, take_filled_line(rest, "%#"), MarkMatch::start);
  if (!type && !konect_header(opening).empty()) type = FileType{Format::konect};
  if (!type) type = recognise_xml(text);
  if (!type) type = recognise_json(text);
  if (!type) type = recognise_rows(text);
  if (type && type->format) return type;
  auto by_name = find_mark(extensions, path.extension().string(), MarkMatch::whole);
  return type && !(by_name && by_name->format == Format::html) ? type : by_name;
}

}  // namespace netfit::data
