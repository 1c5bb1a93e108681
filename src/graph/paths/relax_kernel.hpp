// Part of kernels.cpp, which includes it once for each instruction set.
//
// Distances from a few sources, a number for each, are lowered edge by edge until none can be
// (Bellman and Ford). That needs no lists. Edges between consecutive nodes are taken in sweeps that
// run the whole length of a chain, so a word network needs two or three rounds for its many levels.

HWY_INLINE bool is_consecutive(Edge edge) { return edge.from - edge.to + 1 <= 2; }

/// Tells `note` for each edge the node midway, and 1 if it joins that to the next or else 0. Gives
/// the other edges as the offsets of their rows, which have so many `words`.
template <Node words>
HWY_INLINE std::span<const Edge> split_chains(NetworkView network, const auto& note) {
  thread_local std::vector<Edge> others;
  make_room(others, network.edges.size());
  Edge* end = others.data();
#pragma GCC unroll 2
  for (const auto [from, to] : network.edges) {
    // In numbers, since a branch would be a toss-up.
    const Node consecutive = is_consecutive({from, to}) ? 1 : 0;
    note((from + to) / 2, consecutive);
    *end = {from * words, to * words};
    end += 1 - consecutive;
  }
  return {others.data(), end};
}

/// The distances of one node from the sources. Highway's vectors cannot be kept in an array.
template <class Number>
struct Reach {
  static constexpr Number far = std::numeric_limits<Number>::max() - 1;
  static constexpr std::size_t bytes = std::clamp<std::size_t>(sizeof(Vector), 16, few_sources);
  static constexpr std::size_t count = few_sources * sizeof(Number) / bytes;
  using Part [[gnu::vector_size(bytes)]] = Number;
  using Quads [[gnu::vector_size(bytes)]] = std::uint32_t;

  /// Takes the way by a neighbour, unless every bit of `barred` is set.
  HWY_INLINE static Part lower(Part own, Part by, std::uint32_t barred = 0) {
    const Part way = (by + 1) | reinterpret_cast<Part>(Quads{} + barred);
    return own < way ? own : way;
  }
  /// Part by part, since the compiler would copy a whole row in narrow pieces.
  HWY_INLINE void carry_to(Reach& next, std::uint32_t barred) {
    for (std::size_t i = 0; i < count; ++i)
      next.parts[i] = parts[i] = lower(next.parts[i], parts[i], barred);
  }
  HWY_INLINE void relax_with(Reach& other) {
    for (std::size_t i = 0; i < count; ++i) {
      const Part first = parts[i], second = other.parts[i];
      parts[i] = lower(first, second);
      other.parts[i] = lower(second, first);
    }
  }
  /// Rises above 2 where the two differ by more than 1.
  HWY_INLINE void note_gap(const Reach& first, const Reach& second) {
    for (std::size_t i = 0; i < count; ++i) {
      const Part gap = first.parts[i] - second.parts[i] + 1;
      parts[i] = parts[i] > gap ? parts[i] : gap;
    }
  }
  HWY_INLINE std::span<Number, few_sources> numbers() {
    return std::span<Number, few_sources>(reinterpret_cast<Number*>(parts), few_sources);
  }

  alignas(bytes) Part parts[count];
};

template <class Number, std::size_t size>
HWY_INLINE Number largest_of(std::span<Number, size> numbers) {
  std::remove_const_t<Number> largest = 0;
  for (const Number number : numbers) largest = std::max(largest, number);
  return largest;
}

HWY_INLINE std::uint32_t sum_of(std::span<const std::uint16_t> numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), 0U);
}

HWY_INLINE std::uint32_t sum_of(std::span<const std::uint8_t> numbers) {
  const hn::CappedTag<std::uint8_t, few_sources> tag;
  auto sums = hn::SumsOf8(hn::Zero(tag));
  for (std::size_t i = 0; i < numbers.size(); i += hn::MaxLanes(tag))
    sums = hn::Add(sums, hn::SumsOf8(hn::Load(tag, &numbers[i])));
  return static_cast<std::uint32_t>(
      hn::GetLane(hn::SumOfLanes(hn::DFromV<decltype(sums)>(), sums)));
}

template <class Rows>
HWY_INLINE Rows& row_at(std::span<Rows> rows, Node offset) {
  return *reinterpret_cast<Rows*>(reinterpret_cast<Word*>(rows.data()) + offset);
}

/// Forwards and backwards at once, so that neither waits for its last step.
template <class Rows>
HWY_INLINE void sweep_chains(std::span<Rows> rows, const std::uint32_t* barred) {
  Rows forward = rows.front(), backward = rows.back();
  const std::size_t last = rows.size() - 1;
#pragma GCC unroll 2
  for (std::size_t i = 1, j = last - 1; i <= last; ++i, --j) {
    forward.carry_to(rows[i], barred[i - 1]);
    backward.carry_to(rows[j], barred[j]);
  }
}

template <class Rows>
HWY_INLINE void relax_edges(std::span<Rows> rows, std::span<const Edge> edges) {
#pragma GCC unroll 2
  for (const Edge& edge : edges) row_at(rows, edge.from).relax_with(row_at(rows, edge.to));
}

template <class Rows>
HWY_INLINE bool can_relax(std::span<Rows> rows, std::span<const Edge> edges) {
  Rows gaps{};
#pragma GCC unroll 2
  for (const Edge& edge : edges) gaps.note_gap(row_at(rows, edge.from), row_at(rows, edge.to));
  return largest_of(gaps.numbers()) > 2;
}

/// Nothing unless every source reaches every node within a Number. With fewer sources than a row
/// has places, the spare ones hold 0 and `within` is not found.
template <class Number>
[[gnu::flatten]] std::optional<FewSums> relax_rows(NetworkView network, const auto& sources) {
  using Rows = Reach<Number>;
  static_assert(sizeof(Rows) <= sizeof(Row));
  thread_local std::vector<Row> storage;
  thread_local std::vector<std::uint32_t> bars;
  make_room(storage, network.nodes);
  make_room(bars, network.nodes);
  const std::span rows(reinterpret_cast<Rows*>(storage.data()), network.nodes);
  Rows unreached;
  for (Number i = 0; i < few_sources; ++i)
    unreached.numbers()[i] = i < Number(sources.size()) ? Rows::far : 0;
  std::ranges::fill(rows, unreached);
  for (Node i = 0; const Node source : sources) rows[source].numbers()[i++] = 0;
  std::uint32_t* const barred = bars.data();
  std::fill_n(barred, network.nodes, ~0U);
  const auto others = split_chains<sizeof(Rows) / sizeof(Word)>(
      network, [&](Node low, Node consecutive) { barred[low] &= consecutive - 1; });

  // With more than a few edges, the first rounds are hardly ever the last.
  constexpr std::size_t few_edges = 12;
  for (int sure_rounds = others.size() > few_edges ? 2 : 0;; --sure_rounds) {
    sweep_chains(rows, barred);
    if (sure_rounds <= 0 && !can_relax(rows, others)) break;
    // Twice, since most paths take several such edges in a row.
    relax_edges(rows, others);
    relax_edges(rows, others);
  }

  const std::span<const Number> all(rows[0].numbers().data(), few_sources * rows.size());
  FewSums sums{.to_all = sum_of(all), .longest = largest_of(all)};
  if (sums.longest == Rows::far) return std::nullopt;
  if (sources.size() < few_sources) return sums;
  std::array<Rows, few_sources> own;
  for (Node i = 0; const Node source : sources) own[i++] = rows[source];
  sums.within = sum_of(std::span<const Number>(own[0].numbers().data(), few_sources * own.size()));
  return sums;
}

std::optional<FewSums> search_few(NetworkView network, FewSources sources) {
  const auto sums = relax_rows<std::uint8_t>(network, sources);
  return sums ? sums : relax_rows<std::uint16_t>(network, sources);
}
