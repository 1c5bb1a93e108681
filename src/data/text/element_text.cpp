#include "data/text/element_text.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "data/input/xml_reader.hpp"
#include "data/tables/cells.hpp"
#include "data/text/text_options.hpp"

namespace netfit::data {
namespace {

/// These can begin or end in the middle of a word. Every other element separates words.
constexpr std::string_view tei_inline =
    " hi emph foreign c g seg choice sic corr orig reg abbr expan ex am add subst supplied unclear "
    "damage restore app lem name persName placeName orgName geogName rs title term mentioned "
    "distinct soCalled ref ptr anchor milestone num date m ruby rb ";
constexpr std::string_view html_inline =
    " a abbr b bdi bdo big cite code data dfn em font i ins kbd mark nobr q ruby rb s samp small "
    "span strike strong sub time tt u var wbr ";

constexpr std::string_view tei_outside_the_body = " teiHeader front back facsimile standOff ";
constexpr std::string_view tei_apparatus = " note fw figDesc desc del rdg rt metamark index ";
constexpr std::string_view tei_source_readings = " sic orig abbr am ";
constexpr std::string_view html_unseen =
    " head title script style template noscript svg math nav rt rp del ";

bool is_listed(std::string_view name, std::string_view names) {
  return contains(names, fmt::format(" {} ", name));
}

/// Gathers text, and mends the words that a `break="no"` element divides.
class RunningText {
 public:
  explicit RunningText(const XmlReader& xml) : xml_(xml) {}

  void add_text() {
    const std::string piece = xml_.text();
    const std::size_t first = joining_ ? piece.find_first_not_of(spaces) : 0;
    if (first == std::string::npos) return;
    joining_ = false;
    text_.append(piece, first);
    if (text_.size() > largest_text_bytes) xml_.refuse("the text passes the limit of 256 MiB");
  }
  void separate() {
    if (!text_.ends_with('\n')) text_ += '\n';
  }
  void join() {
    text_.resize(text_.find_last_not_of(spaces) + 1);
    for (const std::string_view hyphen : {"-", "\u2010", "\u00AC", "\u2E17"}) {
      if (text_.ends_with(hyphen)) text_.resize(text_.size() - hyphen.size());
    }
    joining_ = true;
  }
  std::string take() { return std::move(text_); }

 private:
  static constexpr std::string_view spaces = " \t\r\n";

  const XmlReader& xml_;
  std::string text_;
  bool joining_ = false;
};

/// From the start of a body to its end.
void read_tei_body(XmlReader& xml, RunningText& text, std::size_t& left_out) {
  // [open element]: whether one of its alternatives has been read
  std::vector<bool> chosen{false};
  while (!chosen.empty()) {
    const auto event = xml.next().value();
    const bool in_choice = xml.parent_name() == "choice";
    if (event == XmlReader::Event::text) {
      if (!in_choice) text.add_text();
      continue;
    }
    const std::string_view name = xml.name();
    if (event == XmlReader::Event::end) {
      chosen.pop_back();
    } else if (xml.attribute("break") == "no") {
      text.join();
      xml.skip_element();
      continue;
    } else if (is_listed(name, tei_apparatus) ||
               (in_choice && (chosen.back() || is_listed(name, tei_source_readings)))) {
      left_out += name == "note" ? 1 : 0;
      xml.skip_element();
      continue;
    } else {
      chosen.back() = true;
      chosen.push_back(false);
    }
    if (!is_listed(name, tei_inline)) text.separate();
  }
}

}  // namespace

std::string tei_text(InputFile& file, Notes& notes) {
  XmlReader xml(file);
  RunningText text(xml);
  std::size_t bodies = 0, left_out = 0;
  while (const auto event = xml.next()) {
    if (event != XmlReader::Event::start) continue;
    if (xml.name() == "body") {
      ++bodies;
      read_tei_body(xml, text, left_out);
    } else if (is_listed(xml.name(), tei_outside_the_body)) {
      xml.skip_element();
    }
  }
  if (bodies == 0) throw InputError(fmt::format("{} has no <body>; is it TEI?", file.name()));
  if (left_out > 0) {
    notes.push_back(fmt::format("{}: notes in the body, left out: {}", file.name(), left_out));
  }
  return text.take();
}

std::string html_text(const std::string& file, std::string_view html) {
  XmlReader xml(file, html);
  RunningText text(xml);
  while (const auto event = xml.next()) {
    if (event == XmlReader::Event::text) {
      text.add_text();
    } else if (event == XmlReader::Event::start &&
               (is_listed(xml.name(), html_unseen) || xml.attribute("hidden") ||
                is_listed("pagenum", fmt::format(" {} ", xml.attribute("class").value_or(""))))) {
      xml.skip_element();
    } else if (!is_listed(xml.name(), html_inline)) {
      text.separate();
    }
  }
  return text.take();
}

}  // namespace netfit::data
