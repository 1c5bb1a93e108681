#include "methods/sweep/points.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <set>

#include "core/random.hpp"
#include "support/catch.hpp"
#include "support/sample_study.hpp"

namespace netfit::methods {
namespace {

using Point = std::vector<double>;

std::vector<Point> points_of(const std::string& parameters, const std::string& sweep = "{}") {
  const auto study = testing::study_from("model: dm\nsizes: [10]\nparameters: {" + parameters +
                                         "}\nsweep: " + sweep);
  const Points points(study);
  std::vector all(points.size(), Point(study.axes.size()));
  for (std::size_t i = 0; i < all.size(); ++i) points.at(i, all[i]);
  return all;
}

Point coordinate(const std::vector<Point>& points, std::size_t parameter) {
  Point values;
  for (const Point& point : points) values.push_back(point[parameter]);
  return values;
}

Point c0_ticks(const std::string& range) {
  return coordinate(points_of("alpha: 1, c0: " + range), 1);
}

/// How many of the cells of a grid over the first two axes hold a point.
template <class Design>
std::size_t cells_hit(const Design& design, int points, int columns, int rows) {
  std::set<std::pair<int, int>> cells;
  for (int i = 0; i < points; ++i) {
    std::array<double, 2> unit{};
    design.point(i, unit);
    REQUIRE(std::ranges::all_of(unit, [](double u) { return u >= 0 && u < 1; }));
    cells.emplace(static_cast<int>(unit[0] * columns), static_cast<int>(unit[1] * rows));
  }
  return cells.size();
}

TEST_CASE("a grid varies its last parameter fastest, and keeps a list's order") {
  CHECK(points_of("alpha: {from: 0.5, to: 1, points: 2}, c0: 0.1, m: [3, 1]") ==
        std::vector<Point>{{3, 0.1, 0.5, 7}, {3, 0.1, 1, 7}, {1, 0.1, 0.5, 7}, {1, 0.1, 1, 7}});
}

TEST_CASE("grid values are those that one would type") {
  CHECK(c0_ticks("{from: 0.1, to: 0.7, points: 7}") == Point{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7});
  CHECK(c0_ticks("{from: 0.003, to: 30, points: 5, scale: log}") == Point{0.003, 0.03, 0.3, 3, 30});
}

TEST_CASE("a finer grid holds the very values of a coarser one") {
  for (const std::string scale : {"linear", "log"}) {
    const std::string range = "{from: 0.0137, to: 8.9, scale: " + scale + ", points: ";
    for (int steps = 2; steps < 12; ++steps) {
      CHECK(std::ranges::includes(c0_ticks(range + std::to_string(steps * 7 + 1) + "}"),
                                  c0_ticks(range + std::to_string(steps + 1) + "}")));
    }
  }
}

TEST_CASE("tidy equals printing twelve digits and reading them") {
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    // Thirteen digits that end in no 5, so that there is no tie to break.
    const double digits = std::floor(1e11 + 9e11 * random.uniform()) + (i % 2 == 0 ? 0.3 : 0.6);
    const double value = digits * std::pow(10.0, static_cast<double>(random.below(50)) - 40);
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.12g", value);
    REQUIRE(tidy(value) == std::strtod(text.data(), nullptr));
  }
  CHECK(tidy(0) == 0);
  CHECK(tidy(-0.1 - 0.2) == -0.3);
}

TEST_CASE("whole-number parameters stay whole") {
  const std::string rest = "c0: 0, alpha: 1, m: ";
  CHECK(coordinate(points_of(rest + "{from: 1, to: 3, points: 9}"), 0) == Point{1, 2, 3});
  CHECK(coordinate(points_of(rest + "{from: 2, to: 4}"), 0) == Point{2, 3, 4});
  const Point drawn =
      coordinate(points_of(rest + "{from: 1, to: 3}", "{design: latin, points: 30}"), 0);
  for (const double m : {1, 2, 3}) CHECK(std::ranges::count(drawn, m) == 10);
}

TEST_CASE("Sobol points form a net, whatever the seed") {
  for (const std::uint64_t seed : {1, 2, 3}) {
    for (int columns = 1; columns <= 256; columns *= 2) {
      CHECK(cells_hit(Sobol(2, seed), 256, columns, 256 / columns) == 256);
    }
  }
}

TEST_CASE("more Sobol points keep the earlier ones, for each listed value") {
  const std::string space =
      "m: [1, 2], c0: {from: 0.01, to: 1, scale: log}, alpha: {from: 0, to: 1}";
  const auto few = points_of(space, "{design: sobol, points: 8}");
  const auto more = points_of(space, "{design: sobol, points: 16}");
  REQUIRE(few.size() == 16);
  CHECK(std::equal(few.begin(), few.begin() + 8, more.begin()));
  CHECK(std::equal(few.begin() + 8, few.end(), more.begin() + 16));
  CHECK(std::ranges::count_if(few, [](const Point& point) { return point[1] < 0.1; }) == 8);
}

TEST_CASE("a Latin hypercube has one point in each slice, and unrelated axes") {
  for (const int points : {1, 2, 3, 17, 64, 1000}) {
    const LatinHypercube design(points, 5);
    CHECK(cells_hit(design, points, points, 1) == static_cast<std::size_t>(points));
    CHECK(cells_hit(design, points, 1, points) == static_cast<std::size_t>(points));
  }
  // Unrelated axes leave 1/e of 2,500 cells empty, give or take 16.
  for (const std::uint64_t seed : {1, 2, 3}) {
    const auto hit = static_cast<double>(cells_hit(LatinHypercube(2500, seed), 2500, 50, 50));
    CHECK(hit == Approx(2500 * (1 - std::exp(-1))).margin(80));
  }
}

}  // namespace
}  // namespace netfit::methods
