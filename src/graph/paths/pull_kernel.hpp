// Part of kernels.cpp, which includes it once for each instruction set.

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

  HWY_INLINE bool is_full() const {
    Vector common = parts_[0];
    for (std::size_t part = 1; part < count; ++part) common = hn::And(common, parts_[part]);
    return hn::AllTrue(Words(), hn::Eq(common, hn::Set(Words(), ~Word{0})));
  }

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

template <bool counting>
class Puller {
 public:
  HWY_INLINE Puller(const Level& level, std::span<Node> open, Node unread_from)
      : starts_(level.lists->starts.data()),
        offsets_(level.lists->entries.data()),
        before_(level.before->words.data()),
        after_(level.after),
        unread_from_(unread_from),
        next_(open.data()),
        end_(open.data() + open.size()),
        kept_(open.data()),
        ones_(hn::Zero(Words())),
        twos_(ones_) {}

  HWY_INLINE Pulled pull_all() {
    const Node* const first = next_;
    while (next_ != end_) {
      pull_run<2>();
      pull_run<3>();
      pull_run<4>();
      pull_run<any_degree>();
    }
    const Vector bits = hn::Add(count_bits(ones_), hn::Add(twos_, twos_));
    const Word missing = (end_ - first) * block_size - hn::GetLane(hn::SumOfLanes(Words(), bits));
    return {static_cast<Node>(kept_ - first), static_cast<Node>(missing)};
  }

 private:
  static constexpr Node any_degree = 0;

  /// Most nodes have few neighbours, and their loops unroll.
  template <Node degree>
  HWY_INLINE void pull_run() {
    for (; next_ != end_; ++next_) {
      const std::size_t node = *next_;
      const Node size = starts_[node + 1] - starts_[node];
      if (degree == any_degree ? size >= 2 && size <= 4 : size != degree) return;
      const Union found = unite(offsets_ + starts_[node], degree == any_degree ? size : degree);
      if (node < unread_from_) found.store(after_[node]);
      if constexpr (counting) found.count_into(ones_, twos_);
      *kept_ = static_cast<Node>(node);
      kept_ += found.is_full() ? 0 : 1;
    }
  }

  /// Stops early once the union is full.
  HWY_INLINE Union unite(const Node* offset, Node size) const {
    constexpr Node rows_between_checks = 8;
    Union found(row_at(offset++));
    for (--size; size >= rows_between_checks; size -= rows_between_checks) {
      for (Node index = 0; index < rows_between_checks; ++index) found.add(row_at(offset++));
      if (found.is_full()) return found;
    }
    for (; size > 0; --size) found.add(row_at(offset++));
    return found;
  }

  HWY_INLINE const Word* row_at(const Node* offset) const {
    __builtin_prefetch(before_ + offset[lookahead]);
    return before_ + *offset;
  }

  const Node* starts_;
  const Node* offsets_;
  const Word* before_;
  Row* after_;
  std::size_t unread_from_;
  const Node* next_;
  const Node* end_;
  Node* kept_;
  Vector ones_;
  Vector twos_;
};

template <bool counting>
Pulled pull(const Level& level, std::span<Node> open, Node unread_from) {
  return Puller<counting>(level, open, unread_from).pull_all();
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
