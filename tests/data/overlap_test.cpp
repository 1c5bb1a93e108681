#include "data/text/overlap.hpp"

#include "core/random.hpp"
#include "core/statistics.hpp"
#include "support/catch.hpp"

namespace netfit::data {

TEST_CASE("overlapping pieces give the variance of their mean, with the stated freedom") {
  // Each piece averages `span` neighbours of a ring, so their mean is the ring's, of variance 1/25.
  constexpr int count = 25;
  const int span = GENERATE(1, 5, 12);
  const Overlap overlap(count, span);
  Random random(3);
  Tally variances;
  for (int trial = 0; trial < 4000; ++trial) {
    std::array<double, count> ring{};
    for (double& value : ring) value = random.normal();
    Tally pieces;
    for (int piece = 0; piece < count; ++piece) {
      double sum = 0;
      for (int i = 0; i < span; ++i) sum += ring[(piece + i) % count];
      pieces.add(sum / span);
    }
    variances.add(overlap.variance_share * pieces.squares);
  }
  CHECK(variances.mean() == Approx(1.0 / count).epsilon(0.05));
  CHECK(2 * std::pow(variances.mean() / variances.sd(), 2) ==
        Approx(overlap.freedom).epsilon(0.12));
}

}  // namespace netfit::data
