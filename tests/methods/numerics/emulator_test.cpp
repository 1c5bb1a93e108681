#include "methods/numerics/emulator.hpp"

#include "core/statistics.hpp"
#include "methods/numerics/least_squares.hpp"
#include "support/catch.hpp"

namespace netfit::methods {
namespace {

/// Zero at (0.53, 0.48).
Vector curved_residuals(const Vector& u) {
  return Eigen::Vector2d(std::pow(u[0], 3) - std::pow(0.53, 3), u[1] - 0.48);
}

/// Each group shares half of its noise, as on common random numbers.
Emulator emulator_of(double noise, Random& random) {
  const Region region = Region::ball(Eigen::Vector2d(0.5, 0.5), 0.1);
  const auto draw = [&] { return Vector{{random.normal(), random.normal()}}; };
  std::vector<Sample> samples;
  for (std::size_t group = 0; group < 36; ++group) {
    const Vector common = draw();
    for (int pair = 0; pair < 2; ++pair) {
      const auto [first, second] = region.draw_pair(random);
      for (const Vector& u : {first, second}) {
        samples.push_back(
            {u, curved_residuals(u) + noise * (common + draw()) / std::sqrt(2), {1}, group});
      }
    }
  }
  return *Emulator::regress(region, samples, {{{0, 1}}, Vector::Constant(2, noise * noise)});
}

}  // namespace

TEST_CASE("an emulator of a sharp cubic is that cubic") {
  Random random(1);
  const Vector rim = Eigen::Vector2d(0.6, 0.5);
  CHECK((emulator_of(1e-9, random).residuals(rim) - curved_residuals(rim)).norm() < 1e-6);
}

TEST_CASE("an emulator finds the optimum under noise, and knows its own error") {
  Random random(2);
  const Vector optimum = Eigen::Vector2d(0.53, 0.48);
  Tally squared_errors, stated, distances;
  for (int trial = 0; trial < 100; ++trial) {
    const Emulator emulator = emulator_of(0.03, random);
    squared_errors.add(emulator.residuals(optimum).squaredNorm());
    double variance = 0;
    for (std::size_t which = 0; which < Emulator::perturbations; ++which) {
      variance += (emulator.perturbed(which).residuals(optimum) - emulator.residuals(optimum))
                      .squaredNorm();
    }
    stated.add(variance);
    const LeastSquares problem{one_by_one([&](const Vector& u) { return emulator.residuals(u); })};
    distances.add((descend(problem, emulator.region().centre()).position - optimum).norm());
  }
  CHECK(distances.mean() < 0.01);
  CHECK(stated.mean() == Approx(squared_errors.mean()).epsilon(0.3));
}

}  // namespace netfit::methods
