#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "store/store.hpp"

namespace netfit::store {

/// Goes into the journal just before the outputs take their names.
struct Publication {
  Progress progress;
  std::map<std::string, std::uint64_t> fingerprints;  ///< by file name
};

std::string encode(const Manifest& manifest);
std::string encode(const Publication& publication);
Manifest decode_manifest(std::string_view payload);
Publication decode_publication(std::string_view payload);

}  // namespace netfit::store
