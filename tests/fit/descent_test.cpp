#include "fit/descent.hpp"

#include <cmath>

#include "fit/local_search.hpp"
#include "fit/surface.hpp"
#include "support/catch.hpp"

namespace netfit::fit {
namespace {

Descent pointwise(const std::function<Vector(const Vector&)>& residuals) {
  return {[residuals](const std::vector<Vector>& positions) {
    std::vector<Vector> all;
    all.reserve(positions.size());
    for (const auto& position : positions) all.push_back(residuals(position));
    return all;
  }};
}

/// Rosenbrock's valley, with its minimum at (0.75, 0.75).
Vector valley(const Vector& position) {
  const double x = 4 * position[0] - 2;
  const double y = 4 * position[1] - 2;
  return {10 * (y - x * x), 1 - x};
}

}  // namespace

TEST_CASE("the descent follows a curved valley from anywhere") {
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const Minimum found = descend(pointwise(valley), {random.uniform(), random.uniform()});
    CHECK(found.status == Status::converged);
    CHECK(distance(found.position, {0.75, 0.75}) < 1e-8);
  }
}

TEST_CASE("an optimum beyond a bound is met on the bound, even from just inside it") {
  const auto line = [](const Vector& u) { return Vector{u[0] - 1.5, u[1] - u[0] / 2}; };
  const Minimum found = descend(pointwise(line), {1 - 1e-10, 1e-10});
  CHECK(found.status == Status::converged);
  CHECK(found.position[0] == 1);
  CHECK(found.position[1] == Approx(0.5));
}

TEST_CASE("a pinned coordinate stays") {
  Descent descent = pointwise(valley);
  descent.pinned = 0;
  const Minimum found = descend(descent, {0.5, 0.9});
  CHECK(found.position[0] == 0.5);
  CHECK(found.position[1] == Approx(0.5));
}

TEST_CASE("neither a wall of failures nor a spent budget is convergence") {
  const auto walled = [](const Vector& u) { return u[0] > 0.6 ? Vector{} : valley(u); };
  const Minimum stopped = descend(pointwise(walled), {0.3, 0.3});
  CHECK(stopped.status != Status::converged);
  CHECK(stopped.position[0] <= 0.6);
  CHECK(descend(pointwise(walled), {0.7, 0.3}).status == Status::no_valid_point);

  std::size_t calls = 0;
  Descent poor = pointwise([&](const Vector& u) { return ++calls, valley(u); });
  poor.budget = 15;
  CHECK(descend(poor, {0.1, 0.9}).status == Status::budget_spent);
  CHECK(calls <= 15);
}

TEST_CASE("every NLopt algorithm gets past failures, and passes on what the loss throws") {
  using study::Algorithm;
  const auto algorithm =
      GENERATE(Algorithm::bobyqa, Algorithm::nelder_mead, Algorithm::subplex, Algorithm::cobyla);
  double best = HUGE_VAL;
  search_locally({algorithm}, {0.2, 1e-10}, [&](const Vector& u) {
    const double loss = u[0] < 0.19 ? HUGE_VAL : std::pow(distance(u, {0.6, 0.4}), 2);
    best = std::min(best, loss);
    return loss;
  });
  CHECK(best < 1e-4);
  CHECK_THROWS_WITH(
      search_locally({algorithm}, {0.5, 0.5},
                     [](const Vector&) -> double { throw std::runtime_error("ours"); }),
      "ours");
}

TEST_CASE("a surface finds the optimum under noise that hides it from single points") {
  const Region region = Region::ball({0.5, 0.5}, 0.1);
  Random random(2);
  std::vector<Sample> samples;
  for (int pair = 0; pair < 200; ++pair) {
    const auto [first, second] = region.draw_pair(random);
    for (const Vector& u : {first, second}) {
      samples.push_back({u,
                         {u[0] * u[0] - 0.53 * 0.53 + 0.03 * normal(random),
                          u[1] - 0.48 + 0.03 * normal(random)}});
    }
  }
  const auto surface = Surface::regress(region, samples);
  REQUIRE(surface);
  CHECK(distance(descend(surface->descent(1.2), {0.5, 0.5}).position, {0.53, 0.48}) < 0.01);
  CHECK(surface->roughness() == Approx(2 * 0.03 * 0.03).epsilon(0.2));
}

}  // namespace netfit::fit
