// Part of kernels.cpp, which includes it once for each instruction set.
//
// Distances from a few sources, a number for each, are lowered edge by edge until none changes
// (Bellman and Ford). That needs no lists. Edges between consecutive nodes are taken in sweeps that
// run the whole length of a chain, so a word network needs about five rounds for its many levels.

/// The distances of one node from the sources. Highway's vectors cannot be kept in an array.
template <class Number>
struct Reach {
  static constexpr Number far = std::numeric_limits<Number>::max() - 1;
  static constexpr std::size_t bytes = std::clamp<std::size_t>(sizeof(Vector), 16, few_sources);
  static constexpr std::size_t width = bytes / sizeof(Number), count = few_sources / width;
  using Part [[gnu::vector_size(bytes)]] = Number;
  using Quads [[gnu::vector_size(bytes)]] = std::uint32_t;

  /// Takes the way by a neighbour, unless every bit of `barred` is set.
  HWY_INLINE void lower(const Reach& by, std::uint32_t barred = 0) {
    for (std::size_t i = 0; i < count; ++i) {
      const Part way = (by.parts[i] + 1) | reinterpret_cast<Part>(Quads{} + barred);
      parts[i] = parts[i] < way ? parts[i] : way;
    }
  }
  HWY_INLINE void mark_changes(const Reach& before, const Reach& after) {
    for (std::size_t i = 0; i < count; ++i) parts[i] |= before.parts[i] ^ after.parts[i];
  }

  alignas(bytes) Part parts[count];
};

/// Sets `barred` to 0 at each node that is joined to the next, and gives the other edges.
HWY_INLINE std::span<const Edge> split_chains(NetworkView network, std::uint32_t* barred) {
  thread_local std::vector<Edge> others;
  make_room(others, network.edges.size());
  std::fill_n(barred, network.nodes, ~0U);
  const Node spare = std::bit_ceil(network.nodes + 1) - 1;
  Edge* end = others.data();
  for (const Edge edge : network.edges) {
    const Node low = std::min(edge.from, edge.to);
    // In numbers, since a branch would be a toss-up.
    const Node apart = edge.from + edge.to == 2 * low + 1 ? 0 : 1;
    barred[low | (-apart & spare)] = 0;
    *end = edge;
    end += apart;
  }
  return {others.data(), end};
}

/// Forwards and backwards at once, so that neither waits for its last step.
template <class Number>
HWY_INLINE void sweep_chains(std::span<Reach<Number>> rows, const std::uint32_t* barred) {
  Reach<Number> forward = rows.front(), backward = rows.back();
  const auto step = [](Reach<Number>& carried, Reach<Number>& row, std::uint32_t bar) {
    Reach<Number> next = row;
    next.lower(carried, bar);
    row = carried = next;
  };
  for (std::size_t i = 1, j = rows.size() - 2; i < rows.size(); ++i, --j) {
    step(forward, rows[i], barred[i - 1]);
    step(backward, rows[j], barred[j]);
  }
}

/// Whether anything changed.
template <class Number>
HWY_INLINE bool relax_edges(Reach<Number>* rows, std::span<const Edge> edges) {
  Reach<Number> changes{};
  for (const auto [from, to] : edges) {
    const Reach<Number> first = rows[from], second = rows[to];
    Reach<Number> lower_first = first, lower_second = second;
    lower_first.lower(second);
    lower_second.lower(first);
    changes.mark_changes(first, lower_first);
    changes.mark_changes(second, lower_second);
    rows[from] = lower_first;
    rows[to] = lower_second;
  }
  using Bits = std::array<Word, sizeof(changes) / sizeof(Word)>;
  return std::bit_cast<Bits>(changes) != Bits{};
}

template <class Number>
[[gnu::flatten]] std::optional<FewSums> relax_rows(NetworkView network, FewSources sources) {
  using Rows = Reach<Number>;
  thread_local std::vector<Row> storage;
  thread_local std::vector<std::uint32_t> barred;
  make_room(storage, network.nodes);
  make_room(barred, std::bit_ceil(network.nodes + 1));
  const std::span rows(reinterpret_cast<Rows*>(storage.data()), network.nodes);
  const std::span distances(reinterpret_cast<Number*>(storage.data()), few_sources * rows.size());
  std::ranges::fill(distances, Rows::far);
  for (Node i = 0; i < few_sources; ++i) distances[few_sources * sources[i] + i] = 0;
  const std::span<const Edge> others = split_chains(network, barred.data());
  do {
    sweep_chains(rows, barred.data());
  } while (relax_edges(rows.data(), others));

  FewSums sums;
  Number longest = 0;
  for (const Number distance : distances) {
    sums.to_all += distance;
    longest = std::max(longest, distance);
  }
  for (const Node source : sources) {
    for (Node i = 0; i < few_sources; ++i) sums.within += distances[few_sources * source + i];
  }
  return longest < Rows::far ? std::optional(sums) : std::nullopt;
}

std::optional<FewSums> search_few(NetworkView network, FewSources sources) {
  const auto sums = relax_rows<std::uint8_t>(network, sources);
  return sums ? sums : relax_rows<std::uint16_t>(network, sources);
}
