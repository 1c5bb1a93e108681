#include "fit/data_noise.hpp"

#include "fit/surface.hpp"
#include "support/catch.hpp"

namespace netfit::fit {
namespace {

/// Pieces that each average `overlap` neighbours of a ring of independent normal numbers.
std::vector<Vector> overlapping_pieces(std::size_t count, std::size_t overlap, Random& random) {
  Vector ring(count);
  for (double& value : ring) value = normal(random);
  std::vector<Vector> pieces(count, Vector(1));
  for (std::size_t piece = 0; piece < count; ++piece) {
    for (std::size_t i = 0; i < overlap; ++i) {
      pieces[piece][0] += ring[(piece + i) % count] / static_cast<double>(overlap);
    }
  }
  return centred(pieces);
}

double mean_variance(std::size_t overlap, std::size_t block) {
  Random random(3);
  Tally variances;
  for (int trial = 0; trial < 1000; ++trial) {
    variances.add(block_covariance(overlapping_pieces(25, overlap, random), block)(0, 0));
  }
  return variances.mean();
}

}  // namespace

TEST_CASE("blocks are unbiased for independent pieces, and see the noise that overlap hides") {
  // However the pieces overlap, their mean is that of the ring, with variance 1/25.
  CHECK(mean_variance(1, 1) == Approx(0.04).epsilon(0.06));
  CHECK(mean_variance(1, 5) == Approx(0.04).epsilon(0.06));
  CHECK(mean_variance(5, 1) < 0.2 * 0.04);
  CHECK(mean_variance(5, 8) > 0.65 * 0.04);
}

TEST_CASE("drawn blocks scatter as the closed form says") {
  Random random(4);
  DataNoise noise{.pieces = overlapping_pieces(25, 3, random), .block = 5};
  noise.covariance = block_covariance(noise.pieces, noise.block);
  Tally draws;
  for (int trial = 0; trial < 5000; ++trial) draws.add(noise.draw(random)[0]);
  CHECK(draws.sd() == Approx(std::sqrt(noise.covariance(0, 0))).epsilon(0.04));
}

TEST_CASE("blocks follow the overlap of the pieces") {
  data::Curve curve;
  CHECK(block_length(curve, 0, 25) == 3);
  for (int piece = 0; piece < 25; ++piece) {
    curve.starts.push_back(1000 * piece);
    curve.words.push_back({200, 2500, 24000});
  }
  CHECK(block_length(curve, 0, 25) == 1);
  CHECK(block_length(curve, 1, 25) == 5);
  CHECK(block_length(curve, 2, 25) == 8);
}

}  // namespace netfit::fit
