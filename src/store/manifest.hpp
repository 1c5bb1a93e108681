#pragma once

#include <map>
#include <string>

namespace netfit::store {

/// All that is needed to continue a run, besides its results.
struct Manifest {
  std::string study;                               ///< the resolved study, as short YAML
  std::map<std::string, std::string> attachments;  ///< the bytes of the files it names
  bool operator==(const Manifest&) const = default;
};

}  // namespace netfit::store
