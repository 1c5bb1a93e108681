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

TEST_CASE("a model's controls take out the noise that they explain, also where that varies") {
  constexpr double unexplained = 0.2;
  Random random(4);
  const Region region = Region::ball(Eigen::Vector2d(0.5, 0.5), 0.1);
  Tally errors, alone, helped, stated, left;
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<Sample> samples;
    for (std::size_t group = 0; group < 120; ++group) {
      const Vector u = region.draw(random);
      const Matrix controls = Matrix::NullaryExpr(6, 1, [&] { return random.normal(); });
      const double noise = (1 + 5 * (u[0] - 0.5)) * (0.8 * controls(0, 0) - 0.6 * controls(3, 0)) +
                           unexplained * random.normal();
      samples.push_back({.position = u,
                         .residuals = curved_residuals(u).tail(1).array() + 0.03 * noise,
                         .replicates = {1},
                         .group = group,
                         .controls = controls});
    }
    const ResidualScatter scatter{{{0}}, Vector::Constant(1, 0.03 * 0.03)};
    const auto at_centre = [&](const Emulator& emulator) {
      return emulator.residuals(region.centre())[0] - curved_residuals(region.centre())[1];
    };
    const Emulator emulator = *Emulator::regress(region, samples, scatter);
    errors.add(at_centre(emulator));
    helped.add(std::pow(at_centre(emulator), 2));
    left.add(emulator.uncontrolled()[0]);
    double variance = 0;
    for (std::size_t which = 0; which < Emulator::perturbations; ++which)
      variance += std::pow(at_centre(emulator.perturbed(which)) - at_centre(emulator), 2);
    stated.add(variance);
    for (Sample& sample : samples) sample.controls = {};
    alone.add(std::pow(at_centre(*Emulator::regress(region, samples, scatter)), 2));
  }
  // At best the variance falls to 0.2^2 / (1.08 + 0.2^2) = 0.036 of itself, and to 0.11 with
  // multiples that do not vary.
  CHECK(left.mean() < 0.06);
  CHECK(helped.mean() < 0.15 * alone.mean());
  CHECK(std::abs(errors.mean()) < 4 * errors.sem());
  CHECK(stated.mean() == Approx(helped.mean()).epsilon(0.4));
}

TEST_CASE("a place with few replicates gains from the one before, and still knows its error") {
  constexpr double shared = 0.95, many = 50;
  Random random(3);
  const Region region = Region::ball(Eigen::Vector2d(0.5, 0.5), 0.1);
  // Neighbouring sizes respond alike.
  const auto both = [](const Vector& u) {
    return Vector(curved_residuals(u)[0] * Eigen::Vector2d(1, 0.8));
  };
  Tally alone, helped, stated;
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<Sample> samples;
    for (std::size_t group = 0; group < 72; ++group) {
      // One of the many replicates goes on to the second place.
      const Vector u = region.draw_pair(random).first, exact = both(u);
      const double one = random.normal(), rest = std::sqrt(many - 1) * random.normal();
      const double later = shared * one + std::sqrt(1 - shared * shared) * random.normal();
      samples.push_back({u,
                         exact + 0.03 * Eigen::Vector2d((one + rest) / many, later),
                         {50, 1},
                         group,
                         exact + 0.03 * Eigen::Vector2d(one, 0)});
    }
    ResidualScatter scatter{{{0}, {1}}, Vector::Constant(2, 0.03 * 0.03)};
    const auto at_centre = [&](const Emulator& emulator) {
      return (emulator.residuals(region.centre()) - both(region.centre()))[1];
    };
    alone.add(std::pow(at_centre(*Emulator::regress(region, samples, scatter)), 2));
    scatter.previous[1] = 0;
    const Emulator emulator = *Emulator::regress(region, samples, scatter);
    helped.add(std::pow(at_centre(emulator), 2));
    double variance = 0;
    for (std::size_t which = 0; which < Emulator::perturbations; ++which)
      variance += std::pow(at_centre(emulator.perturbed(which)) - at_centre(emulator), 2);
    stated.add(variance);
  }
  // At best the variance falls to 1 - 0.95^2 (1 - 1/50) = 0.12 of itself.
  CHECK(helped.mean() < 0.25 * alone.mean());
  CHECK(stated.mean() == Approx(helped.mean()).epsilon(0.35));
}

}  // namespace netfit::methods
