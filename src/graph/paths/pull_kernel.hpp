// Part of kernels.cpp, which includes it once for each instruction set.

/// A row held in registers.
class Union {
 public:
  HWY_INLINE explicit Union(const Row& row) {
    for (std::size_t part = 0; part < count; ++part) parts_[part] = load(row, part);
  }

  HWY_INLINE void add(const Row& row) {
    for (std::size_t part = 0; part < count; ++part) {
      parts_[part] = hn::Or(parts_[part], load(row, part));
    }
  }

  HWY_INLINE void store(Row& row) const {
    for (std::size_t part = 0; part < count; ++part) {
      hn::Store(parts_[part], Words(), &row.words[part * lanes]);
    }
  }

  HWY_INLINE bool equals(const Union& other) const {
    Vector differences = hn::Xor(parts_[0], other.parts_[0]);
    for (std::size_t part = 1; part < count; ++part) {
      differences = hn::Or(differences, hn::Xor(parts_[part], other.parts_[part]));
    }
    return hn::AllTrue(Words(), hn::Eq(differences, hn::Zero(Words())));
  }

  /// Lane by lane.
  HWY_INLINE Vector bits_missing_from(const Union& full) const {
    Vector bits = hn::Zero(Words());
    for (std::size_t part = 0; part < count; ++part) {
      bits = hn::Add(bits, hn::PopulationCount(hn::Xor(parts_[part], full.parts_[part])));
    }
    return bits;
  }

 private:
  static constexpr std::size_t count = row_words / lanes;

  HWY_INLINE static Vector load(const Row& row, std::size_t part) {
    return hn::Load(Words(), &row.words[part * lanes]);
  }

  Vector parts_[count];
};

/// Stops early once the union is full.
HWY_INLINE Union unite(const Row* rows, const Node* next, const Node* end, const Union& full) {
  constexpr std::ptrdiff_t rows_between_checks = 8;
  const auto take = [&]() HWY_ATTR -> const Row& {
    __builtin_prefetch(rows + next[lookahead]);
    return rows[*next++];
  };
  Union found(take());
  while (end - next >= rows_between_checks) {
    for (std::ptrdiff_t index = 0; index < rows_between_checks; ++index) found.add(take());
    if (found.equals(full)) return found;
  }
  while (next != end) found.add(take());
  return found;
}

template <bool counting>
Pulled pull(const Level& level, std::span<Node> open) {
  const std::size_t* const starts = level.lists->starts.data();
  const Node* const entries = level.lists->entries.data();
  const Row* const before = level.before;
  Row* const after = level.after;
  const Union full(level.full);
  Vector missing = hn::Zero(Words());
  Node still_open = 0;
  for (const Node node : open) {
    const Union found = unite(before, entries + starts[node], entries + starts[node + 1], full);
    found.store(after[node]);
    if constexpr (counting) missing = hn::Add(missing, found.bits_missing_from(full));
    open[still_open] = node;
    still_open += found.equals(full) ? 0 : 1;
  }
  return {still_open, static_cast<Node>(hn::GetLane(hn::SumOfLanes(Words(), missing)))};
}
