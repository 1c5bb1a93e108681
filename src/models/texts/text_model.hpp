#pragma once

#include <cstdio>

#include "models/words/network_outputs.hpp"

namespace netfit::models {

/// A text. Its words are numbered from 0 as they first appear.
using Words = std::vector<graph::Node>;

/// After a longer text its memory is given back.
inline constexpr std::size_t most_words_kept = 1 << 22;

/// A text is long enough once it has so many `words`, and so many of them are `distinct`.
struct TextLength {
  std::size_t words = 0;
  graph::Node distinct = 0;

  /// Where to give up on a text that only repeats itself.
  std::size_t most_words() const {
    return std::max(words, std::min((1 << 26) + std::size_t{64} * distinct, std::size_t{1} << 30));
  }
};

/// Fills the empty `text`, or as much as it can: sizes that it does not reach have no result. More
/// than is asked for does no harm. For one thread.
using WriteText = std::function<void(Values, Random, TextLength, Words& text)>;

/// A model that writes a text, which is linked and measured as `measure text` does it.
class TextModel : public Model {
 public:
  explicit TextModel(Description description);

  virtual WriteText writer() const = 0;

  Evaluate evaluator() const override;
  Network network(Values values, Random stream, std::int64_t size) const override;
};

/// The cost of a text that takes so many `words` to reach so many `nodes` and `edges`.
Cost text_cost(double nodes, double edges, double words, RecordMask records);

/// The first `words` words of the text whose networks the same stream gives. Throws InputError if
/// the model writes no text.
Words text_of(const Model& model, Values values, Random stream, std::size_t words);

/// As w0, w1... Throws Failure.
void print_text(const Words& text, std::FILE* out);

}  // namespace netfit::models
