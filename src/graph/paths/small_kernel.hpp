// Part of kernels.cpp, which includes it once for each instruction set.
//
// In a small network every node is a source at once, and a level is one pass over the edge list as
// it stands: there is nothing to set up and no branch to mispredict.

template <std::size_t words>
HWY_INLINE void add_small_row(const Word* from, Word* to) {
  const hn::CappedTag<Word, words> tag;
  for (std::size_t word = 0; word < words; word += hn::MaxLanes(tag)) {
    hn::Store(hn::Or(hn::Load(tag, from + word), hn::Load(tag, to + word)), tag, to + word);
  }
}

template <std::size_t words>
Distances search_small_rows(NetworkView network) {
  const std::size_t size = network.nodes * words;
  HWY_ALIGN Word buffers[2][words * word_bits * words];
  Word* before = buffers[0];
  Word* after = buffers[1];
  std::fill_n(before, size, 0);
  for (Node node = 0; node < network.nodes; ++node) {
    before[node * words + node / word_bits] = Word{1} << node % word_bits;
  }
  std::copy_n(before, size, after);
  const Word all_pairs = Word{network.nodes} * (network.nodes - 1);
  Distances found;
  while (found.pairs < all_pairs) {
    for (const auto [from, to] : network.edges) {
      add_small_row<words>(before + from * words, after + to * words);
      add_small_row<words>(before + to * words, after + from * words);
    }
    Word bits = 0;
    for (std::size_t word = 0; word < size; ++word) bits += std::popcount(after[word]);
    const Word pairs = bits - network.nodes;
    if (pairs == found.pairs) break;
    found.sum += ++found.longest * (pairs - found.pairs);
    found.pairs = pairs;
    std::swap(before, after);
  }
  return found;
}

Distances search_small(NetworkView network) {
  if (network.nodes <= word_bits) return search_small_rows<1>(network);
  if (network.nodes <= 2 * word_bits) return search_small_rows<2>(network);
  return search_small_rows<most_small_nodes / word_bits>(network);
}
