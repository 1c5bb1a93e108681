#pragma once

#include <array>

#include "data/text/text.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace netfit::data {

inline Text text_of(const std::string& bytes, const TextOptions& options = {}) {
  const testing::Scratch folder;
  Notes notes;
  return read_text(std::array{folder.write("a.txt", bytes)}, options, notes);
}

inline std::string words_of(const std::string& bytes, const TextOptions& options = {}) {
  const Text text = text_of(bytes, options);
  std::string words;
  for (const auto word : text.words) (words += words.empty() ? "" : " ") += text.vocabulary[word];
  return words;
}

}  // namespace netfit::data
