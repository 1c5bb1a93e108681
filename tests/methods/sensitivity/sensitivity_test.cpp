#include "methods/sensitivity/sensitivity.hpp"

#include <numbers>

#include "core/statistics.hpp"
#include "methods/sweep/points.hpp"
#include "results/run.hpp"
#include "support/catch.hpp"
#include "support/sample_study.hpp"

namespace netfit::methods {
namespace {

using results::numbers_in;

Texts texts_in(const Table& table, std::string_view column) {
  return std::get<Texts>(table.find(column)->cells);
}

/// The model only lends its parameters: `response` stands in for it.
Table indices_of(const std::string& study, const std::function<Response(Row)>& response) {
  const auto read = [&](Row values, std::span<Response> responses) {
    responses[0] = response(values);
    return true;
  };
  return sensitivity_table(testing::study_from(study), {{{"y"}}, read});
}

const std::string unit_cube =
    "model: live-dead\nparameters: {k0: {from: 1, to: 2}, a: {from: 1, to: 2}, b: {from: 1, to: "
    "2}}\n"
    "sweep: {design: sensitivity, points: 16384}";

/// m + c0 with normal noise of variance 1, from three replicates.
Table noisy_indices(const std::string& c0, int points, int seed) {
  const std::string study = "model: dm\nparameters: {m: [1, 3], alpha: 1, c0: " + c0 +
                            "}\nsizes: [10]\nseed: " + std::to_string(seed) +
                            "\nsweep: {design: sensitivity, points: " + std::to_string(points) +
                            "}";
  return indices_of(study, [&](Row values) {
    Tally tally;
    Random random = point_stream(seed, values, 0);
    for (int i = 0; i < 3; ++i) tally.add(values[0] + values[1] + random.normal());
    return Response{tally.mean(), tally.sem() * tally.sem(), tally.sd() * tally.sd()};
  });
}

void check_near(const Numbers& found, const Numbers& expected, double margin) {
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i < found.size(); ++i)
    CHECK(found[i] == Approx(expected[i]).margin(margin));
}

}  // namespace

TEST_CASE("the indices of the Ishigami function are those of its closed form") {
  const Table table = indices_of(unit_cube, [](Row values) {
    const auto x = [&](int i) { return std::numbers::pi * (2 * values[i] - 3); };
    return Response{1e6 + std::sin(x(0)) * (1 + 0.1 * std::pow(x(2), 4)) +
                    7 * std::pow(std::sin(x(1)), 2)};
  });
  check_near(numbers_in(table, "first"), {0.3139, 0.4424, 0}, 0.005);
  check_near(numbers_in(table, "total"), {0.5576, 0.4424, 0.2437}, 0.005);
}

TEST_CASE("noise has a share of its own, and adds nothing to that of a parameter") {
  // The variances are 1 for m, 3 for c0 and 1 for the noise.
  const Table table = noisy_indices("{from: 1, to: 7}", 8192, 1);
  CHECK(texts_in(table, "name") == Texts{"m", "c0", "noise"});
  check_near(numbers_in(table, "first"), {0.2, 0.6, 0.2}, 0.015);
  check_near(numbers_in(table, "total"), {0.2, 0.6, 0.2}, 0.015);
}

TEST_CASE("intervals hold the true index, also where lists alone repeat the same replicates") {
  for (const auto& [c0, truth] : {std::pair("{from: 1, to: 7}", 0.6), {"[1, 2, 3, 4, 5]", 0.5}}) {
    int held = 0;
    for (int seed = 1; seed <= 60; ++seed) {
      const Table table = noisy_indices(c0, 256, seed);
      held +=
          numbers_in(table, "total_low")[1] < truth && truth < numbers_in(table, "total_high")[1];
    }
    CHECK(held >= 52);
  }
}

TEST_CASE("points without a value are named, and too many leave no indices") {
  const auto lacking_above = [](double edge) {
    return indices_of(unit_cube, [&](Row values) {
      if (values[0] > edge) return Response{infinity};
      return Response{values[1]};
    });
  };
  const Table few = lacking_above(1.99), many = lacking_above(1.75);
  CHECK(numbers_in(few, "total")[1] == Approx(1));
  CHECK(numbers_in(few, "points")[1] < 16384);
  CHECK_THAT(texts_in(few, "problem")[1], Says("may be biased"));
  CHECK(std::isnan(numbers_in(many, "total")[1]));
  CHECK_THAT(texts_in(many, "problem")[1], Catch::Matchers::StartsWith("25% of the points"));
}

TEST_CASE("more base points keep the earlier points") {
  const study::Study few = testing::study_from(unit_cube, {"sweep.points=5"});
  const study::Study many = testing::study_from(unit_cube);
  const Points first(few), second(many);
  REQUIRE(first.size() == 25);
  Numbers one(4), other(4);
  for (std::uint64_t i = 0; i < first.size(); ++i) {
    first.at(i, one);
    second.at(i, other);
    CHECK(one == other);
  }
}

}  // namespace netfit::methods
