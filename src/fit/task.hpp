#pragma once

#include <cstdint>
#include <span>

#include "core/random.hpp"
#include "core/rows.hpp"
#include "core/statistics.hpp"
#include "fit/matrix.hpp"

namespace netfit::fit {

/// What a stream of random numbers is for. Streams of different uses or indices are independent.
enum class Use { verdict, scan, polish, refine, ranking, scatter, design, bootstrap, profile };

struct Stream {
  Use use = Use::scan;
  std::uint64_t index = 0;

  /// The verdict uses the streams of a sweep, so that `eval` and `grow` can repeat its networks.
  Random random(std::uint64_t seed, Row values, std::uint64_t replicate) const;
  std::uint64_t number() const { return index * uses + static_cast<std::uint64_t>(use); }
  static Stream numbered(std::uint64_t number) {
    return {static_cast<Use>(number % uses), number / uses};
  }

 private:
  static constexpr std::uint64_t uses = 16;
};

/// Some replicates of one point, measured at the problem's first `size_count` sizes.
struct Task {
  double fingerprint = 0;
  Stream stream;
  std::int64_t first = 0;
  std::int64_t count = 1;
  std::size_t size_count = 0;
  bool detailed = false;
  Vector values;

  Vector encoded() const;
  static Task decoded(Row row);
};

struct TaskResult {
  double derived = 0;  ///< the value that meets the sum rule; NaN if none does
  std::vector<Tally> cells;

  /// The cells of a single replicate are stored as their values alone.
  void encode(const Task& task, Vector& row) const;
  static TaskResult decoded(const Task& task, Row row);
};

/// Like Tally::add, but passes over an undefined value and keeps an infinite one.
void add_defined(Tally& tally, double value);

}  // namespace netfit::fit
