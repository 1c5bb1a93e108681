// Part of kernels.cpp, which includes it once for each instruction set.

HWY_INLINE bool all_bits_set(Vector bits) {
  return hn::AllTrue(Words(), hn::Eq(bits, hn::Set(Words(), ~Word{0})));
}

/// A row held in registers.
class Union {
 public:
  HWY_INLINE explicit Union(const Word* row) {
    for (std::size_t part = 0; part < count; ++part) parts_[part] = load(row, part);
  }

  HWY_INLINE void add(const Word* row) {
    for (std::size_t part = 0; part < count; ++part) {
      parts_[part] = hn::Or(parts_[part], load(row, part));
    }
  }

  HWY_INLINE void store(Row& row) const {
    for (std::size_t part = 0; part < count; ++part) {
      hn::Store(parts_[part], Words(), &row.words[part * lanes]);
    }
  }

  HWY_INLINE Vector common_bits() const {
    Vector common = parts_[0];
    for (std::size_t part = 1; part < count; ++part) common = hn::And(common, parts_[part]);
    return common;
  }
  HWY_INLINE bool is_full() const { return all_bits_set(common_bits()); }

  /// A carry-save adder: `ones` keeps the odd bits, and `twos` counts the rest, lane by lane.
  HWY_INLINE void count_into(Vector& ones, Vector& twos) const {
    for (std::size_t part = 0; part < count; part += 2) {
      const Vector first = parts_[part];
      const Vector second = part + 1 < count ? parts_[part + 1] : hn::Zero(Words());
      const Vector odd = hn::Xor(first, second);
      twos = hn::Add(twos, count_bits(hn::OrAnd(hn::And(first, second), odd, ones)));
      ones = hn::Xor(ones, odd);
    }
  }

 private:
  static constexpr std::size_t count = row_words / lanes;

  HWY_INLINE static Vector load(const Word* row, std::size_t part) {
    return hn::Load(Words(), row + part * lanes);
  }

  Vector parts_[count];
};

/// Stops early once the union is full.
HWY_INLINE Union unite_long_list(const Word* rows, const Node* offset, Node size) {
  constexpr Node rows_between_checks = 8;
  Union found(rows + *offset++);
  for (--size; size >= rows_between_checks; size -= rows_between_checks) {
    for (Node index = 0; index < rows_between_checks; ++index) found.add(rows + *offset++);
    if (found.is_full()) return found;
  }
  for (; size > 0; --size) found.add(rows + *offset++);
  return found;
}

/// Hands each node of a run its union. The loop over a short list unrolls.
template <bool fetches, Node degree = 1>
HWY_INLINE void unite_run(const Level& level, const Run& run, const auto& take) {
  const Word* const rows = level.before->words.data();
  const Node* const starts = level.lists->starts.data() + run.first;
  const Node* offset = level.lists->entries.data() + *starts;
  Row* const first = level.after + run.first;
  if constexpr (degree == Run::long_list) {
    for (Node index = 0, count = run.count; index < count; ++index) {
      const Node size = starts[index + 1] - starts[index];
      take(unite_long_list(rows, offset, size), first[index]);
      offset += size;
    }
  } else if (run.degree == degree) {
    for (Row *row = first, *end = first + run.count; row != end; ++row, offset += degree) {
      Union found(rows + offset[0]);
      for (Node index = 1; index < degree; ++index) found.add(rows + offset[index]);
      for (Node index = 0; fetches && index < degree; ++index)
        __builtin_prefetch(rows + offset[index + lookahead]);
      take(found, *row);
    }
  } else {
    unite_run<fetches, degree + 1>(level, run, take);
  }
}

/// `step` takes a run and whether its rows are read, and says whether they are full now.
HWY_INLINE void advance(const Level& level, Runs& open, Runs& closed, const auto& step) {
  auto kept = open.begin();
  for (const Run* run : open) {
    if (run->depth <= level.full_depth) continue;
    const bool read = !run->lone || level.reads_lone;
    if (!step(*run, read)) {
      *kept++ = run;
    } else if (read) {
      closed.push_back(run);
    }
  }
  open.erase(kept, open.end());
}

template <bool fetches>
[[gnu::flatten]] Node pull_runs(Level level, Runs& open, Runs& closed) {
  Node missing = 0;
  advance(level, open, closed, [&](const Run& run, bool read) {
    Vector ones = hn::Zero(Words());
    Vector twos = ones;
    unite_run<fetches>(level, run, [&](const Union& found, Row& row) {
      if (read) found.store(row);
      found.count_into(ones, twos);
    });
    const Vector bits = hn::SumOfLanes(Words(), hn::Add(count_bits(ones), hn::Add(twos, twos)));
    const Node lacking = run.count * block_size - static_cast<Node>(hn::GetLane(bits));
    missing += lacking;
    return lacking == 0;
  });
  return missing;
}

template <bool fetches>
[[gnu::flatten]] void relay_runs(Level level, Runs& open, Runs& closed) {
  advance(level, open, closed, [&](const Run& run, bool /*read*/) {
    Vector common = hn::Set(Words(), ~Word{0});
    unite_run<fetches>(level, run, [&](const Union& found, Row& row) {
      found.store(row);
      common = hn::And(common, found.common_bits());
    });
    return all_bits_set(common);
  });
}

/// Fetching rows early only costs time while they all fit in the second-level cache.
bool outgrows_cache(const Level& level) {
  constexpr Node most_cached_nodes = 3500;
  return level.lists->nodes() > most_cached_nodes;
}

Node pull(const Level& level, Runs& open, Runs& closed) {
  return (outgrows_cache(level) ? pull_runs<true> : pull_runs<false>)(level, open, closed);
}

void relay(const Level& level, Runs& open, Runs& closed) {
  (outgrows_cache(level) ? relay_runs<true> : relay_runs<false>)(level, open, closed);
}

void push(const Level& level, std::span<const Node> nodes) {
  for (const Node node : nodes) {
    const Union own(level.before[node].words.data());
    for (const Node& offset : (*level.lists)[node]) {
      __builtin_prefetch(level.after + (&offset)[lookahead] / row_words);
      Row& row = level.after[offset / row_words];
      Union both = own;
      both.add(row.words.data());
      both.store(row);
    }
  }
}

Node count_common(const Row* first, const Row* second, Node rows) {
  Vector bits = hn::Zero(Words());
  for (Node row = 0; row < rows; ++row) {
    for (std::size_t word = 0; word < row_words; word += lanes) {
      const Vector common = hn::And(hn::Load(Words(), &first[row].words[word]),
                                    hn::Load(Words(), &second[row].words[word]));
      bits = hn::Add(bits, count_bits(common));
    }
  }
  return static_cast<Node>(hn::GetLane(hn::SumOfLanes(Words(), bits)));
}
