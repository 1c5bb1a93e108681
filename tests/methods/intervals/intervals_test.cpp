#include "core/statistics.hpp"
#include "methods/intervals/solution.hpp"
#include "support/catch.hpp"

namespace netfit::methods {
namespace {

Matrix normal_matrix(Index rows, Index columns, Random& random) {
  return Matrix::NullaryExpr(rows, columns, [&] { return random.normal(); });
}

ResidualNoise some_noise(Random& random) {
  return {0.01 * normal_matrix(7, 1, random).cwiseAbs(), 0.02 * normal_matrix(7, 3, random),
          Vector::Constant(7, infinity)};
}

Matrix dense_covariance(const ResidualNoise& noise) {
  return Matrix(noise.own.cwiseAbs2().asDiagonal()) + noise.common * noise.common.transpose();
}

}  // namespace

TEST_CASE("for a linear model the profile's ends are those of the sandwich") {
  Random random(GENERATE(1, 2, 3));
  const Matrix slopes = normal_matrix(7, 3, random), influence = pseudo_inverse(slopes);
  const ResidualNoise noise = some_noise(random);
  const Vector optimum = Vector::Constant(3, 0.5), drawn = noise.draw(random);
  const Vector best = drawn - slopes * (influence * drawn);
  const LeastSquares problem{
      one_by_one([&](const Vector& u) { return Vector(best + slopes * (u - optimum)); })};
  const Matrix covariance = influence * dense_covariance(noise) * influence.transpose();
  for (Index i = 0; i < 3; ++i) {
    const double scale = variance_along(noise, influence.row(i));
    const ProfilePoint end = Profile{problem, noise, best, i, 1, scale}.end(
        {optimum, best.squaredNorm(), scale}, 2, -1e-3 * Vector::Unit(3, i));
    CHECK(0.5 - end.position[i] == Approx(2 * std::sqrt(covariance(i, i))).epsilon(3e-3));
  }
}

TEST_CASE("noise that refitting absorbs does not count in a test's scale") {
  const ResidualNoise noise{Eigen::Vector2d(0.1, 2), Matrix(2, 0), Vector::Constant(2, infinity)};
  const Matrix slopes = Eigen::Vector2d(0, 1);
  const auto scale_at = [&](double position) {
    return variance_along(noise, Eigen::Vector2d(1, 1),
                          {noise, slopes, Vector::Constant(1, position)});
  };
  CHECK(scale_at(0.5) == Approx(0.01));
  // A coordinate on its bound absorbs nothing.
  CHECK(scale_at(1) == Approx((0.01 + 4) / 2));
}

TEST_CASE("the gradient of a test's scale matches differences") {
  Random random(4);
  const ResidualNoise noise = some_noise(random);
  const Refitting refitting(noise, normal_matrix(7, 2, random), Vector::Constant(2, 0.5));
  const Vector change = normal_matrix(7, 1, random), step = 1e-7 * normal_matrix(7, 1, random);
  CHECK(variance_gradient(noise, change, refitting).dot(step) ==
        Approx(std::log(variance_along(noise, change + step, refitting) /
                        variance_along(noise, change, refitting)))
            .epsilon(1e-4));
}

TEST_CASE("an end by area is a parabola's crossing, never short of one, and steady on a plateau") {
  const Vector way = Vector::LinSpaced(6, 1, 6) / 6;
  for (const double last : {1.1, 1.5, 4.0})
    CHECK(end_by_area(last * way.cwiseAbs2()) == Approx(1 / std::sqrt(last)).epsilon(1e-5));
  CHECK(end_by_area(0.9 * way.cwiseAbs2()) > 1);
  CHECK(end_by_area(1.5 * way.array().pow(4)) == Approx(std::pow(1.5, -0.25)).epsilon(0.01));
  // A tenth either way moves the crossing from before 3/6 to beyond 5/6. The end stays at about
  // the last point, beyond which none is put.
  const Vector plateau{{0.3, 0.7, 0.95, 1, 1.05, 1.5}};
  for (const double factor : {0.9, 1.1}) CHECK(end_by_area(factor * plateau) > 0.95);
}

TEST_CASE(
    "a rival's excess is its rise over the chi-square limit, in units of the noise between them") {
  const ResidualNoise noise{Eigen::Vector2d(0.1, 2), Matrix(2, 0), Vector::Constant(2, infinity)};
  const Vector best = Eigen::Vector2d(0, 1);
  CHECK(excess_over(noise, {}, Eigen::Vector2d(0.3, 1), best) == Approx(9 / 3.8415).epsilon(1e-4));
  CHECK(excess_over(noise, {}, Eigen::Vector2d(0, 3), best) == Approx(2 / 3.8415).epsilon(1e-4));
  // At a tie it vanishes from both sides, so no interval jumps when the two change places.
  CHECK(excess_over(noise, {}, Eigen::Vector2d(1 + 1e-9, 0), best) < 1e-8);
  CHECK(excess_over(noise, {}, best, Eigen::Vector2d(1 + 1e-9, 0)) == 0);
}

TEST_CASE("an interval follows a curved model, and ends at the bound where the data allow all") {
  // The datum 0.25 with an error of 0.2 holds u^2 between 0 and 0.65 at two standard errors.
  const ResidualNoise noise{Vector::Constant(1, 0.2), Matrix(1, 0), Vector::Constant(1, infinity)};
  const Vector best = Vector::Zero(1), optimum = Vector::Constant(1, 0.5),
               step = Vector::Constant(1, 0.4);
  const Profile profile{
      {one_by_one([](const Vector& u) { return Vector(u.array().square() - 0.25); })},
      noise,
      best,
      0,
      1,
      0.04};
  CHECK(profile.end({optimum, 0, 0.04}, 2, step).position[0] ==
        Approx(std::sqrt(0.65)).epsilon(1e-3));
  CHECK(profile.end({optimum, 0, 0.04}, 2, -step).position[0] == 0);
}

TEST_CASE(
    "drawn noise has the stated covariance, and leaves the expected misfit as often as said") {
  Random random(4);
  const ResidualNoise noise = some_noise(random);
  const Matrix slopes = normal_matrix(7, 2, random), influence = pseudo_inverse(slopes);
  CHECK((noise.covariance(slopes) - slopes.transpose() * dense_covariance(noise) * slopes).norm() <
        1e-12);
  Tally sums, losses, alarms;
  Misfit misfit;
  for (int trial = 0; trial < 4000; ++trial) {
    const Vector drawn = noise.draw(random);
    sums.add(drawn.sum());
    const double loss = (drawn - slopes * (influence * drawn)).squaredNorm();
    losses.add(loss);
    misfit = judge_misfit(noise, slopes, {.loss = loss});
    alarms.add(misfit.chance < 0.05 ? 1 : 0);
  }
  CHECK(sums.sd() == Approx(std::sqrt(dense_covariance(noise).sum())).epsilon(0.04));
  CHECK(losses.mean() == Approx(misfit.expected_loss).epsilon(0.06));
  CHECK(alarms.mean() == Approx(0.05).margin(0.015));
}

}  // namespace netfit::methods
