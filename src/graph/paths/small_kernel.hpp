// Part of kernels.cpp, which includes it once for each instruction set.
//
// In a small network every node is a source at once, and a level is one pass over the edge list:
// there is next to nothing to set up, and no branch to mispredict. Most edges of a young word
// network join consecutive nodes, and those are taken a vector at a time.

/// A row of `words` words for each node, end to end, with zeros before and after.
template <std::size_t words>
class SmallRows {
 public:
  HWY_INLINE explicit SmallRows(std::size_t size) {
    std::fill_n(storage_, margin + size + 2 * margin, 0);
  }
  HWY_INLINE Word* data() { return storage_ + margin; }

 private:
  static constexpr std::size_t margin = row_words;
  alignas(Row) Word storage_[words * word_bits * words + 3 * margin];
};

/// Returns the bits in `before`.
template <std::size_t words>
HWY_INLINE Word step_along_links(const Word* links, std::size_t size, const Word* before,
                                 Word* after) {
  const Words tag;
  Vector bits = hn::Zero(tag);
  for (std::size_t at = 0; at < size; at += lanes) {
    Vector rows = hn::Load(tag, before + at);
    bits = hn::Add(bits, count_bits(rows));
    rows = hn::OrAnd(rows, hn::LoadU(tag, before + at - words), hn::LoadU(tag, links + at - words));
    rows = hn::OrAnd(rows, hn::LoadU(tag, before + at + words), hn::Load(tag, links + at));
    hn::Store(rows, tag, after + at);
  }
  return hn::GetLane(hn::SumOfLanes(tag, bits));
}

template <std::size_t words>
HWY_INLINE void add_small_row(const Word* from, Word* to) {
  if constexpr (words == 1) {
    *to |= *from;
  } else {
    const hn::CappedTag<Word, words> tag;
    for (std::size_t word = 0; word < words; word += hn::MaxLanes(tag)) {
      hn::Store(hn::Or(hn::Load(tag, from + word), hn::Load(tag, to + word)), tag, to + word);
    }
  }
}

template <std::size_t words>
Distances search_small_rows(NetworkView network) {
  const std::size_t size = network.nodes * words;
  SmallRows<words> links(size), even(size), odd(size);
  const auto others = split_chains<words>(network, [&](Node low, Word consecutive) {
    for (std::size_t i = 0; i < words; ++i) links.data()[low * words + i] |= -consecutive;
  });
  Word* before = even.data();
  Word* after = odd.data();
  for (Node node = 0; node < network.nodes; ++node) {
    before[node * words + node / word_bits] = Word{1} << node % word_bits;
  }
  const Word all_pairs = Word{network.nodes} * (network.nodes - 1);
  Distances found;
  for (Node level = 0;; ++level) {
    const Word pairs = step_along_links<words>(links.data(), size, before, after) - network.nodes;
    if (level > 0 && pairs == found.pairs) return found;
    found = {found.sum + level * (pairs - found.pairs), pairs, level};
    if (pairs == all_pairs) return found;
#pragma GCC unroll 2
    for (const auto [from, to] : others) {
      add_small_row<words>(before + from, after + to);
      add_small_row<words>(before + to, after + from);
    }
    std::swap(before, after);
  }
}

/// As most word networks are at their first sizes.
HWY_INLINE bool is_one_chain(NetworkView network) {
  return network.edges.size() + 1 == network.nodes &&
         std::ranges::all_of(network.edges, [](Edge edge) { return is_consecutive(edge); });
}

Distances search_small(NetworkView network) {
  const Word pairs = Word{network.nodes} * (network.nodes - 1);
  if (is_one_chain(network)) return {pairs * (network.nodes + 1) / 3, pairs, network.nodes - 1};
  // One that is tiny and has few cycles takes far fewer rounds of relaxing than it has levels.
  if (network.nodes <= few_sources && network.edges.size() <= network.nodes + network.nodes / 4) {
    if (const auto sums = relax_rows<std::uint8_t>(network, std::views::iota(0U, network.nodes)))
      return {sums->to_all, pairs, sums->longest};
  }
  if (network.nodes <= word_bits) return search_small_rows<1>(network);
  if (network.nodes <= 2 * word_bits) return search_small_rows<2>(network);
  if (network.nodes <= 4 * word_bits) return search_small_rows<4>(network);
  return search_small_rows<row_words>(network);
}
