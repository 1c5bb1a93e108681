#include "data/citations/web_of_science.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "data/citations/paper_ids.hpp"
#include "data/tables/cells.hpp"

namespace netfit::data {
namespace {

/// Takes text off up to a separator of two letters. A DOI can hold the first of them alone.
std::string_view take_item(std::string_view& list, std::string_view separator) {
  const std::string_view item = list.substr(0, list.find(separator));
  list.remove_prefix(std::min(item.size() + separator.size(), list.size()));
  return trimmed(item);
}

/// Where a paper appeared, in the parts that a record and a reference to it spell alike.
struct PrintedPlace {
  std::string_view surname, year, source, volume, page;

  std::string key() const {
    constexpr std::size_t source_letters = 3;
    if (surname.empty() || year.empty() || page.empty()) return {};
    return fmt::format("{}|{}|{}|{}|{}", name_key(surname), year,
                       name_key(source).substr(0, source_letters), name_key(volume),
                       name_key(page));
  }
};

/// PD holds `JAN 15`, `2003 JAN 15`, `JAN`, `JAN-FEB`, `SPR` or nothing. A paper in press has only
/// EA.
Period publication_date(const std::string& file, const WosRecord& record) {
  const std::string_view year = record["py"];
  if (year.empty()) return parse_period(record["ea"]).value_or(Period{});
  const auto whole_year = parse_period(year);
  if (!whole_year) {
    throw InputError(file, record.line,
                     fmt::format("the year (PY) is {}; write it as 2003", excerpt(year)));
  }
  std::string_view months = record["pd"];
  if (months.starts_with(year)) months.remove_prefix(year.size());
  const auto within = [&](std::string_view part) {
    return parse_period(fmt::format("{} {}", part, year)).value_or(*whole_year);
  };
  const Period first = within(take_until(months, "-")),
               last = months.empty() ? first : within(months);
  return first.first <= last.first ? Period{first.first, last.last} : *whole_year;
}

}  // namespace

void WebOfSciencePapers::read(InputFile& file) {
  bool has_references = false;
  read_wos_records(file, [&](const WosRecord& record) {
    has_references = has_references || !record["cr"].empty();
    add_record(file.name(), record);
  });
  if (has_references) return;
  throw InputError(fmt::format(
      "{}: this Web of Science export has no column of references (CR); export the records as "
      "'Full Record and Cited References'",
      file.name()));
}

graph::Node WebOfSciencePapers::key(const std::string& text) {
  if (text.empty()) return nobody;
  const graph::Node number = keys_.add(text);
  owners_.resize(keys_.size(), nobody);
  return number;
}

void WebOfSciencePapers::claim(const std::string& text, graph::Node paper) {
  if (text.empty()) return;
  const graph::Node number = key(text);
  owners_[number] = owners_[number] == nobody || owners_[number] == paper ? paper : several;
}

void WebOfSciencePapers::add_record(const std::string& file, const WosRecord& record) {
  const graph::Node known = accession_numbers_.size();
  const graph::Node paper = accession_numbers_.add(
      record["ut"].empty() ? fmt::format("{}:{}", file, record.line) : std::string(record["ut"]));
  if (paper < known) {
    ++repeats_;
    return;
  }
  network_.resize(paper + 1, Standing::kept);
  network_.dates[paper] = publication_date(file, record);
  has_doi_.push_back(is_doi(record["di"]));
  if (has_doi_.back()) claim(bare_id(record["di"]), paper);

  // References write `van der Waals` like that, or as `VANDERWAALS`.
  std::string_view authors = record["au"];
  const std::string_view surname = take_until(authors, ",;");
  const std::string_view source = record["j9"].empty() ? record["so"] : record["j9"];
  for (const std::string_view name : {surname, surname.substr(0, surname.find(' '))}) {
    for (const std::string_view page : {record["bp"], record["ar"]}) {
      claim(PrintedPlace{name, record["py"], source, record["vl"], page}.key(), paper);
    }
  }
  for (std::string_view list = record["cr"]; !list.empty();) {
    if (const auto text = take_item(list, "; "); !text.empty()) add_reference(paper, text);
  }
}

/// `Price DJD, 1965, SCIENCE, V149, P510, DOI 10.1126/science.149.3683.510`, or with `DOI [a, b]`.
/// Newer exports write `Price, DJD`.
void WebOfSciencePapers::add_reference(graph::Node citing, std::string_view text) {
  constexpr std::size_t year_digits = 4;
  Reference reference{citing, nobody, nobody, nobody};
  PrintedPlace place;
  while (!text.empty()) {
    std::string_view part = take_item(text, ", ");
    while (part.starts_with("DOI ") || part.starts_with('['))
      part.remove_prefix(part[0] == '[' ? 1 : 4);
    if (part.ends_with(']')) part.remove_suffix(1);
    if (is_doi(part)) {
      const graph::Node doi = key(bare_id(part));
      if (doi != reference.doi)
        (reference.doi == nobody ? reference.doi : reference.other_doi) = doi;
    } else if (place.year.empty()) {
      if (part.size() == year_digits && all_digits(part)) place.year = part;
      if (place.year.empty() && place.surname.empty()) place.surname = part;
    } else if (place.source.empty()) {
      place.source = part;
    } else if (part.starts_with('V') && place.volume.empty()) {
      place.volume = part.substr(1);
    } else if (place.page.empty() && (part.starts_with('P') || part.starts_with('p'))) {
      place.page = part.substr(1);
    } else if (place.page.empty() && (part.starts_with("ARTN ") || part.starts_with("UNSP "))) {
      place.page = part.substr(part.find(' '));
    }
  }
  place.surname = take_until(place.surname, " ");
  reference.place = key(place.key());
  references_.push_back(reference);
}

/// A record whose DOI is not that of the reference is another paper, wherever it was printed.
graph::Node WebOfSciencePapers::cited_paper(const Reference& reference) const {
  const auto owner = [&](graph::Node number) {
    return number == nobody ? nobody : owners_[number];
  };
  for (const graph::Node doi : {reference.doi, reference.other_doi}) {
    if (owner(doi) < several) return owner(doi);
  }
  const graph::Node paper = owner(reference.place);
  const bool other_doi = reference.doi != nobody && owner(reference.doi) == nobody;
  return paper >= several || (other_doi && has_doi_[paper]) ? nobody : paper;
}

CitationNetwork WebOfSciencePapers::finish() {
  for (const Reference& reference : references_) {
    const graph::Node cited = cited_paper(reference);
    if (cited != nobody) network_.links.push_back({reference.citing, cited});
  }
  network_.unresolved_references = references_.size() - network_.links.size();
  network_.undated_remedy = "export the records with their year (PY)";
  notes_.push_back(
      fmt::format("records: {} read, and {} repeats skipped", network_.dates.size(), repeats_));
  network_.note_matches(notes_);
  return std::move(network_);
}

}  // namespace netfit::data
