#pragma once

#include <map>
#include <set>

#include "data/citations/citation_network.hpp"
#include "data/citations/citation_sources.hpp"
#include "data/citations/json_records.hpp"
#include "data/labels.hpp"

namespace netfit::data {

/// Gathers papers and links from the records of INSPIRE or OpenAlex, and misses no lost page.
class JsonPapers {
 public:
  JsonPapers(Format format, const CitationSources& sources, Notes& notes)
      : format_(format), sources_(sources), notes_(notes) {}

  void read(InputFile& file);
  CitationNetwork finish();

 private:
  struct Search {
    std::string name, file;
    std::size_t total = 0;
    std::vector<graph::Node> papers;
  };

  graph::Node paper(const std::string& id);
  void add_record(const std::string& file, const JsonRecord& record);
  void add_reply(const std::string& file, const JsonReply& reply);
  Standing standing_of(const JsonRecord& record);
  void check_search(Search& search);
  void warn_if_unseen(const std::string& subject);

  Format format_;
  const CitationSources& sources_;
  Notes& notes_;
  Labels papers_;
  CitationNetwork network_;
  std::vector<graph::Node> page_;  ///< the papers of the reply that is being read
  std::map<std::string, Search> searches_;
  std::set<std::string> subjects_seen_;
  std::size_t records_ = 0, repeats_ = 0, unmatched_ = 0;
  bool lists_references_ = false;
};

}  // namespace netfit::data
