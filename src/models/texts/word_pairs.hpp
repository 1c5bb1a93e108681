#pragma once

#include "models/texts/core_words.hpp"
#include "models/texts/text_model.hpp"

namespace netfit::models {

/// The two-level Pitman-Yor process of word pairs.
struct WordPairs {
  UrnShape vocabulary, followers;
  std::optional<CoreShape> core;

  void write(Random random, TextLength length, Words& text) const;
  Cost cost(double size, RecordMask records) const;

  /// d, theta, d_pair and theta_pair.
  static std::vector<Parameter> parameters();
};

ModelPointer writing_by(Description description, WordPairs (*rule_of)(Values));

}  // namespace netfit::models
