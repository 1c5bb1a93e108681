#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "data/input_file.hpp"
#include "data/labels.hpp"
#include "data/text/text_options.hpp"

namespace netfit::data {

struct Text {
  std::string name;
  std::vector<graph::Node> words;  ///< in reading order, as numbers in the vocabulary
  Labels vocabulary;               ///< in order of first appearance
  std::string icu_version;         ///< empty unless ICU's dictionaries split the words
};

/// Reads one work from its volumes. It has at least two distinct words. Throws InputError.
Text read_text(std::span<const std::filesystem::path> volumes, const TextOptions& options,
               Notes& notes);

}  // namespace netfit::data
