#include "models/texts/word_pairs.hpp"

namespace netfit::models {

ModelPointer pitman_yor_model() {
  return writing_by({.name = "pitman-yor",
                     .summary = "a text in which words and pairs of words recur",
                     .parameters = WordPairs::parameters()},
                    [](Values values) {
                      return WordPairs{{values[0], values[1]}, {values[2], values[3]}};
                    });
}

}  // namespace netfit::models
