#include "models/texts/word_pairs.hpp"

#include <cmath>

#include "models/builtin/parameters.hpp"

namespace netfit::models {
namespace {

class WordPairModel : public TextModel {
 public:
  WordPairModel(Description description, WordPairs (*rule_of)(Values))
      : TextModel(std::move(description)), rule_of_(rule_of) {}

  WriteText writer() const override {
    return [this](Values values, Random stream, TextLength length, Words& text) {
      rule_of_(values).write(stream, length, text);
    };
  }
  Cost cost(Values values, double at, RecordMask records) const override {
    return rule_of_(values).cost(at, records);
  }

 private:
  WordPairs (*rule_of_)(Values);
};

/// Uniform numbers that start afresh at each draw from the shared urn. Where two nearby points
/// decide differently, their texts fall back into step at the next such draw.
class Chances {
 public:
  void restart(std::uint64_t key) { state_ = key; }
  double next() {
    constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
    return static_cast<double>(scramble(state_ += golden) >> 11) * 0x1p-53;
  }

 private:
  std::uint64_t state_ = 0;
};

/// The words that it takes to open so many `groups` of followers among `size` distinct words, if
/// each word is as common in the text as it is expected to be in the shared urn.
double words_for_groups(const WordPairs& rule, double size, double groups) {
  struct Band {
    double words, draws;
  };
  std::array<Band, 10> bands{};
  double begin = 0, total = 0;
  for (std::size_t i = 0; i < bands.size(); ++i) {
    const double end = std::pow(size, static_cast<double>(i + 1) / bands.size());
    const double born = rule.vocabulary.draws_for((begin + end + 1) / 2);
    const double growth = std::fdim(groups, born) / (born + rule.vocabulary.strength);
    bands[i] = {end - begin, 1 + (1 - rule.vocabulary.discount) * growth};
    total += bands[i].words * bands[i].draws;
    begin = end;
  }
  double low = 0, high = 32;  // of the logarithm of the words a group
  while (high - low > 0.02) {
    const double middle = (low + high) / 2, scale = std::exp(middle) * groups / total;
    double opened = 0;
    for (const Band& band : bands) {
      opened += band.words * rule.followers.groups_after(band.draws * scale);
    }
    (opened < groups ? low : high) = middle;
  }
  // Before any word has come twice, the first may already follow itself for ever.
  const double escape = rule.followers.strength + rule.followers.discount;
  return groups * std::exp(low) + std::min(size / escape, 1e20);
}

}  // namespace

void WordPairs::write(Random random, TextLength length, Words& text) const {
  thread_local std::pair<VocabularyUrn, FollowerUrns> kept;
  VocabularyUrn& shared = kept.first;
  FollowerUrns& urns = kept.second;
  shared.clear();
  urns.clear();
  Chances chances;
  const auto draw_shared = [&] {
    const std::uint64_t bits = random.next();
    chances.restart(bits);
    const graph::Node known = shared.words(), word = shared.draw(vocabulary, bits);
    if (word == known) urns.add_urn();
    return word;
  };
  graph::Node word = draw_shared();
  text.push_back(word);
  for (const std::size_t most = length.most_words();
       text.size() < (shared.words() < length.distinct ? most : length.words);) {
    const auto repeated = urns.pick(word, followers, chances.next());
    const graph::Node next = repeated ? *repeated : draw_shared();
    urns.add(word, next, !repeated);
    text.push_back(word = next);
  }
  if (text.size() > most_words_kept) kept = {};
}

Cost WordPairs::cost(double size, RecordMask records) const {
  const double groups = vocabulary.draws_for(size);
  return text_cost(size, std::min(groups - 1, size * (size - 1) / 2),
                   words_for_groups(*this, size, groups), records);
}

std::vector<Parameter> WordPairs::parameters() {
  constexpr double below_one = 0.999999;
  return {{.name = "d",
           .meaning = "discount of the shared urn: the vocabulary grows as its draws^d",
           .highest = below_one},
          {.name = "theta",
           .greek = "θ",
           .meaning = "strength of the shared urn: the more, the later words recur",
           .lowest_excluded = true,
           .highest = parameter::largest_factor},
          {.name = "d_pair",
           .meaning = "discount of each word's urn of followers",
           .highest = below_one},
          {.name = "theta_pair",
           .greek = "θ_pair",
           .meaning = "strength of each word's urn: the more, the later pairs recur",
           .lowest_excluded = true,
           .highest = parameter::largest_factor}};
}

ModelPointer writing_by(Description description, WordPairs (*rule_of)(Values)) {
  return std::make_shared<WordPairModel>(std::move(description), rule_of);
}

}  // namespace netfit::models
