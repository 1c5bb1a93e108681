#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/input_file.hpp"
#include "data/labels.hpp"

namespace netfit::data {

inline constexpr std::size_t largest_text_bytes = 256 * mebibyte;

/// Both ends included.
struct Range {
  std::int64_t from = 1;
  std::int64_t to = INT64_MAX;
};

struct TextOptions {
  std::string encoding = "UTF-8";
  bool punctuation = false;  ///< marks that end or divide a sentence count as words
  bool apostrophes = false;  ///< an apostrophe between letters joins them
  Range lines;               ///< of each file, from 1
  /// Reading starts with, and stops before, the first occurrence of these words.
  std::optional<std::string> start_at, stop_at;
};

struct Text {
  std::string name;
  std::vector<graph::Node> words;  ///< in reading order, as numbers in the vocabulary
  Labels vocabulary;               ///< in order of first appearance
};

/// Reads one work from its volumes. It has at least two distinct words. Throws InputError.
Text read_text(std::span<const std::filesystem::path> volumes, const TextOptions& options,
               Notes& notes);

}  // namespace netfit::data
