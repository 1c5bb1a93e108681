#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "data/input_file.hpp"

namespace netfit::data {

struct InspireRecord {
  std::string id, date;
  bool citeable = false;
  std::vector<std::string> subjects;
  std::vector<std::string> references;  ///< the ids of those that INSPIRE has matched to a paper
  std::size_t unmatched_references = 0;
  std::size_t line = 0;  ///< where the record ends
};

bool looks_like_json(InputFile& file);

/// Streams the records of search replies, JSON Lines or an array of records. Returns the largest
/// number of hits that a reply claims for its whole search. Throws InputError.
std::size_t read_inspire_json(InputFile& file,
                              const std::function<void(const InspireRecord&)>& take);

}  // namespace netfit::data
