// Part of kernels.cpp, which includes it once for each instruction set.
//
// A band of 64 rows holds eight squares of 64 by 64 bits side by side. Six rounds of exchanges,
// between rows 32, 16, ... 1 apart, transpose all eight at once; the words then go to their places.

constexpr std::size_t group_size = 8;

/// Swaps the upper `shift` bits of every field of `low` with the lower ones of `high`.
template <int shift>
HWY_INLINE void exchange(Vector& low, Vector& high) {
  constexpr Word lower_halves = ~Word{0} / ((Word{1} << shift) + 1);
  const Vector moved =
      hn::And(hn::Xor(hn::ShiftRight<shift>(low), high), hn::Set(Words(), lower_halves));
  high = hn::Xor(high, moved);
  low = hn::Xor(low, hn::ShiftLeft<shift>(moved));
}

/// Three rounds, in registers, among eight rows that lie `stride` apart.
template <int stride>
HWY_INLINE void exchange_group(const Row* const* from, Row* to) {
  for (std::size_t word = 0; word < row_words; word += lanes) {
    Vector rows[group_size];
    for (std::size_t row = 0; row < group_size; ++row) {
      rows[row] = hn::Load(Words(), &from[row]->words[word]);
    }
    for (const int row : {0, 1, 2, 3}) exchange<4 * stride>(rows[row], rows[row + 4]);
    for (const int row : {0, 1, 4, 5}) exchange<2 * stride>(rows[row], rows[row + 2]);
    for (const int row : {0, 2, 4, 6}) exchange<stride>(rows[row], rows[row + 1]);
    for (std::size_t row = 0; row < group_size; ++row) {
      hn::Store(rows[row], Words(), &to[row * stride].words[word]);
    }
  }
}

/// Of eight rows that lie a band apart.
HWY_INLINE void transpose_words(const Row* from, Row* to) {
#if HWY_TARGET == HWY_AVX2
  // The compiler's own shuffles for the plain loops take three times the instructions.
  const Words tag;
  for (std::size_t square = 0; square < row_words; square += lanes) {
    for (std::size_t band = 0; band < row_words; band += lanes) {
      const auto in = [&](std::size_t row) {
        return hn::Load(tag, &from[(band + row) * group_size].words[square]);
      };
      const auto out = [&](std::size_t row) { return &to[(square + row) * word_bits].words[band]; };
      const Vector even[] = {hn::InterleaveLower(tag, in(0), in(1)),
                             hn::InterleaveLower(tag, in(2), in(3))};
      const Vector odd[] = {hn::InterleaveUpper(tag, in(0), in(1)),
                            hn::InterleaveUpper(tag, in(2), in(3))};
      hn::Store(hn::ConcatLowerLower(tag, even[1], even[0]), tag, out(0));
      hn::Store(hn::ConcatLowerLower(tag, odd[1], odd[0]), tag, out(1));
      hn::Store(hn::ConcatUpperUpper(tag, even[1], even[0]), tag, out(2));
      hn::Store(hn::ConcatUpperUpper(tag, odd[1], odd[0]), tag, out(3));
    }
  }
#else
  for (std::size_t square = 0; square < row_words; ++square) {
    for (std::size_t band = 0; band < row_words; ++band) {
      to[square * word_bits].words[band] = from[band * group_size].words[square];
    }
  }
#endif
}

// Each pass takes whole cache lines, since a tile alone fills the first-level cache.
void transpose(const Row* const* from, Row* to) {
  for (std::size_t first = 0; first < group_size; ++first) {
    Row rows[row_words * group_size];
    for (std::size_t band = 0; band < row_words; ++band) {
      const Row* const* const group = from + band * word_bits + first * group_size;
      for (std::size_t row = 0; row < group_size; ++row)
        __builtin_prefetch(from[(group - from + group_size + row) % block_size]);
      exchange_group<1>(group, rows + band * group_size);
    }
    for (std::size_t row = 0; row < group_size; ++row) {
      transpose_words(rows + row, to + first * group_size + row);
    }
  }
  for (Row* band = to; band < to + block_size; band += word_bits) {
    for (Row* first = band; first < band + group_size; ++first) {
      const Row* group[group_size];
      for (std::size_t row = 0; row < group_size; ++row) group[row] = first + row * group_size;
      exchange_group<group_size>(group, first);
    }
  }
}
