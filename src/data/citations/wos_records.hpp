#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "data/input_file.hpp"

namespace netfit::data {

/// The fields of a record by their tags, in lower case, such as `py`. The items of a list are
/// separated by `; `.
struct WosRecord {
  std::map<std::string, std::string, std::less<>> fields;
  std::size_t line = 0;

  /// Empty if the record lacks it.
  std::string_view operator[](std::string_view tag) const {
    const auto found = fields.find(tag);
    return found == fields.end() ? std::string_view() : found->second;
  }
};

/// Streams a Web of Science export, tagged ("plain text") or tab-delimited. Throws InputError.
void read_wos_records(InputFile& file, const std::function<void(const WosRecord&)>& take);

}  // namespace netfit::data
