#pragma once

#include <array>

#include "data/input/formats.hpp"

// The opening bytes, root elements and extensions that formats are known by.
namespace netfit::data {

/// One format, under the marks that show it, which are separated by `|`.
struct FormatMark {
  std::string_view marks;
  std::optional<Format> format;
  std::string_view title, remedy;
};

inline constexpr std::string_view unpack_remedy = "unpack it, since only gzip is read packed";
inline constexpr std::string_view wos_remedy = "export the records as plain text or tab-delimited";
inline constexpr std::string_view resave_remedy = "save it as CSV or plain text";

inline constexpr auto binary_openings = std::to_array<FormatMark>(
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
     {{"RDX2\n|RDX3\n|X\n\0\0", 16}, {}, "an R data file", resave_remedy}});

/// In lower case, at the start of the first line that is not empty.
inline constexpr auto first_lines = std::to_array<FormatMark>(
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
inline constexpr auto first_statements = std::to_array<FormatMark>(
    {{"*vertices|*network", Format::pajek},
     {"graph [|graph[|creator \"", Format::gml},
     {"\\documentclass", {}, "LaTeX"},
     {"graph {|digraph {|strict graph |strict digraph |digraph g {|graph g {",
      {},
      "Graphviz's DOT"}});

inline constexpr auto xml_roots = std::to_array<FormatMark>(
    {{"tei|tei.2|teicorpus|teicorpus.2", Format::tei},
     {"html|head|body|meta|title|div|p|h1|h2|pre|section|article|main", Format::html},
     {"graphml", Format::graphml},
     {"gexf", {}, "GEXF"},
     {"fictionbook", {}, "FictionBook (FB2)"},
     {"workbook", {}, "an Excel workbook", resave_remedy}});

inline constexpr auto extensions =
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

}  // namespace netfit::data
