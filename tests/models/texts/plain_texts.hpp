// The rules of docs/models.md, word for word and with no care for speed.
#pragma once

#include <map>
#include <numeric>

#include "models/texts/text_model.hpp"

namespace netfit::testing {

struct PlainUrn {
  std::vector<double> counts;
  std::vector<graph::Node> words;

  template <class Open>
  graph::Node draw(double discount, double strength, Random& random, const Open& open) {
    double rest = random.uniform() * std::accumulate(counts.begin(), counts.end(), strength);
    for (std::size_t group = 0; group < counts.size(); ++group) {
      if ((rest -= counts[group] - discount) >= 0) continue;
      ++counts[group];
      return words[group];
    }
    words.push_back(open());
    counts.push_back(1);
    return words.back();
  }
};

inline models::Words plain_pitman_yor(models::Values values, Random& random, std::size_t words) {
  PlainUrn shared;
  std::map<graph::Node, PlainUrn> followers;
  const auto new_word = [&] { return static_cast<graph::Node>(shared.words.size()); };
  const auto draw_shared = [&] { return shared.draw(values[0], values[1], random, new_word); };
  models::Words text{draw_shared()};
  while (text.size() < words) {
    text.push_back(followers[text.back()].draw(values[2], values[3], random, draw_shared));
  }
  return text;
}

}  // namespace netfit::testing
