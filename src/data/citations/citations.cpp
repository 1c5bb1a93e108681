// Chooses the reader for the files, and turns INSPIRE's records into papers and links.

#include "data/citations/citations.hpp"

#include <fmt/core.h>

#include <set>

#include "core/error.hpp"
#include "core/suggest.hpp"
#include "data/citations/inspire_json.hpp"
#include "data/citations/link_tables.hpp"

namespace netfit::data {
namespace {

class InspireRecords {
 public:
  InspireRecords(const CitationSources& sources, Notes& notes) : sources_(sources), notes_(notes) {}

  void read(InputFile& file) {
    const auto take = [&](const InspireRecord& record) { add(file.name(), record); };
    claimed_hits_ = std::max(claimed_hits_, read_inspire_json(file, take));
  }

  CitationNetwork finish() {
    if (records_ == 0) throw InputError("the files hold no INSPIRE record; check the search");
    notes_.push_back(
        fmt::format("records: {} read, and {} repeats skipped; references that INSPIRE "
                    "has not matched to a paper: {}",
                    records_, repeats_, unmatched_));
    if (claimed_hits_ > records_) {
      notes_.push_back(
          fmt::format("warning: a search found {} records, more than these files hold; "
                      "pages are missing",
                      claimed_hits_));
    }
    for (const auto& subject : sources_.subjects) warn_if_unseen(subject);
    return std::move(network_);
  }

 private:
  graph::Node paper(const std::string& id) {
    const graph::Node node = papers_.add(id);
    network_.dates.resize(papers_.size(), undated);
    network_.standings.resize(papers_.size(), Standing::no_record);
    return node;
  }

  void add(const std::string& file, const InspireRecord& record) {
    const graph::Node citing = paper(record.id);
    if (network_.standings[citing] != Standing::no_record) {
      ++repeats_;
      return;
    }
    ++records_;
    unmatched_ += record.unmatched_references;
    network_.standings[citing] = standing_of(record);
    if (const auto period = parse_period(record.date)) {
      network_.dates[citing] = period->first;
    } else if (!record.date.empty()) {
      throw InputError(file, record.line,
                       fmt::format("the earliest_date of record {} is {}; write "
                                   "it as 2003, 2003-01 or 2003-01-15",
                                   record.id, excerpt(record.date)));
    }
    for (const auto& cited : record.references) network_.links.push_back({citing, paper(cited)});
  }

  Standing standing_of(const InspireRecord& record) {
    bool wanted = sources_.subjects.empty();
    for (const auto& subject : record.subjects) {
      subjects_seen_.insert(subject);
      wanted = wanted || contains(sources_.subjects, subject);
    }
    if (!wanted) return Standing::other_subject;
    return sources_.only_citeable && !record.citeable ? Standing::not_citeable : Standing::kept;
  }

  static bool contains(const std::vector<std::string>& subjects, const std::string& subject) {
    return std::ranges::count(subjects, name_key(subject), name_key) > 0;
  }

  void warn_if_unseen(const std::string& subject) {
    const std::vector<std::string> seen(subjects_seen_.begin(), subjects_seen_.end());
    if (contains(seen, subject)) return;
    notes_.push_back(fmt::format("warning: no record has the subject {}; {}", excerpt(subject),
                                 seen.empty() ? "add inspire_categories to the fields of the search"
                                              : suggest(subject, seen)));
  }

  const CitationSources& sources_;
  Notes& notes_;
  Labels papers_;
  CitationNetwork network_;
  std::set<std::string> subjects_seen_;
  std::size_t records_ = 0, repeats_ = 0, unmatched_ = 0, claimed_hits_ = 0;
};

void check_options(const CitationSources& sources, const std::string& file, bool json) {
  if (json && (sources.dates || sources.arxiv_ids || !sources.link_columns.names.empty())) {
    throw InputError(
        fmt::format("{} is JSON, read as INSPIRE records with their own dates; leave "
                    "out --dates, --arxiv-ids and --columns",
                    file));
  }
  if (!json && (sources.only_citeable || !sources.subjects.empty())) {
    throw InputError(
        fmt::format("--subject and --citeable need INSPIRE records, but {} is not "
                    "JSON",
                    file));
  }
}

CitationNetwork read_all(auto reader, const CitationSources& sources, InputFile& first, bool json) {
  reader.read(first);
  for (const auto& path : std::span(sources.files).subspan(1)) {
    InputFile file(path);
    if (looks_like_json(file) != json) {
      throw InputError(
          fmt::format("{} is {}, unlike {}; give only edge lists, or only INSPIRE "
                      "records",
                      file.name(), json ? "empty or not JSON" : "JSON", first.name()));
    }
    reader.read(file);
  }
  return reader.finish();
}

}  // namespace

CitationNetwork read_citations(const CitationSources& sources, Notes& notes) {
  InputFile first(sources.files.at(0));
  const bool json = looks_like_json(first);
  check_options(sources, first.name(), json);
  return json ? read_all(InspireRecords(sources, notes), sources, first, json)
              : read_all(LinkTables(sources, notes), sources, first, json);
}

}  // namespace netfit::data
