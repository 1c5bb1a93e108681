#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "data/input/formats.hpp"

namespace netfit::data {

struct JsonRecord {
  std::string id, date, year;
  bool citeable = false, lists_references = false;
  std::vector<std::string> subjects;
  std::vector<std::string> references;  ///< the ids of those that are matched to a paper
  std::size_t unmatched_references = 0;
  std::size_t line = 0;  ///< where the record ends
};

/// What encloses the records before it. A record that stands alone is followed by an empty one.
struct JsonReply {
  std::optional<std::size_t> total;  ///< of the whole search, of which this is a page
  std::string address;
};

struct JsonListener {
  std::function<void(const JsonRecord&)> record;
  std::function<void(const JsonReply&)> reply;
};

/// Streams the records of INSPIRE or OpenAlex from search replies, JSON Lines or an array. Throws
/// InputError.
void read_json_records(InputFile& file, Format format, const JsonListener& listener);

}  // namespace netfit::data
