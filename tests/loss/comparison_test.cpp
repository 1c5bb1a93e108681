#include "loss/comparison.hpp"

#include <cmath>

#include "core/error.hpp"
#include "loss/layouts.hpp"
#include "support/catch.hpp"

namespace netfit::loss {
namespace {

data::Histogram small_table() {
  return {{0, 1, 2, 5}, {0, 1, 2, 5}, {1, 10, 4, 2}, {49, 30, 4, 0}};
}

/// Bins 0, 1, 2, 3 and 4 to 6.
const models::BinnedPapers small_model{{0.1, 0.1, 0.05, 0.02, 0.01}, {0.4, 0.2, 0.05, 0.02, 0.01}};

double predicted_for(const Comparison& comparison, const models::BinnedPapers& papers,
                     const std::string& quantity, std::int64_t from) {
  std::vector<double> predicted;
  comparison.predict(papers, predicted);
  for (std::size_t i = 0; i < predicted.size(); ++i) {
    const Datum& datum = comparison.data()[i];
    if (datum.quantity == quantity && datum.from == from) return predicted[i];
  }
  return -1;
}

Score score_of(const Objective& objective) {
  const Comparison comparison(objective);
  std::vector<double> predicted;
  comparison.predict(small_model, predicted);
  return comparison.score(predicted);
}

}  // namespace

TEST_CASE("bins follow the powers of ten, and the last holds the largest k") {
  CHECK(logarithmic_bounds(100, 5) ==
        std::vector<std::int64_t>{0, 1, 2, 3, 4, 7, 10, 16, 26, 40, 64, 100, 159});
  CHECK(logarithmic_bounds(999'999, 1).back() == 1'000'000);
}

TEST_CASE("each loss matches a sum by hand") {
  // The model has 10, 5, 2 and 1 live papers where the data have 10, 4, 0 and 2.
  CHECK(score_of({small_table(), Kind::relative}).loss == Approx(0.0625 + 0.25));
  CHECK(score_of({small_table(), Kind::log}).loss ==
        Approx(std::pow(std::log(1.25), 2) + std::pow(std::log(0.5), 2)));
  const Score poisson = score_of({small_table()});
  CHECK(poisson.loss == Approx(2 * (1 - 4 * std::log(1.25)) + 4 + 2 * (-1 + 2 * std::log(2))));
  CHECK(poisson.rms == Approx(std::sqrt(poisson.loss / 4)));
  CHECK(poisson.fractional_error == Approx(std::sqrt(0.3125 / 3)));
}

TEST_CASE("the fitted data alone give the same loss") {
  for (const Kind kind : {Kind::poisson, Kind::log, Kind::relative}) {
    const Objective objective{small_table(), kind};
    const Comparison comparison(objective);
    std::vector<double> predicted;
    comparison.predict_fitted(small_model, predicted);
    CHECK(comparison.loss_and_rms(predicted).loss == score_of(objective).loss);
    CHECK(comparison.loss_and_rms(predicted).rms == score_of(objective).rms);
  }
}

TEST_CASE("the uncited of both columns meet the model's live and dead together") {
  const Comparison comparison({.target = small_table(), .population = Population::both});
  CHECK(comparison.fitted().size() == 9);
  CHECK(comparison.data()[8].observed == 50);
  CHECK(predicted_for(comparison, small_model, "total", 0) == Approx(50));
}

TEST_CASE("a table without the uncited is compared with the cited papers alone") {
  const Comparison comparison({data::Histogram{{1, 5}, {1, 5}, {}, {}, {30, 10}}});
  CHECK(predicted_for(comparison, small_model, "total", 1) == Approx(40 * 0.3 / 0.5));
  CHECK_THAT(comparison.notes().at(0), Says("normalised over k >= 1"));
}

TEST_CASE("a table of the tail alone is compared with the model's tail") {
  const Comparison comparison({data::Histogram{{3, 5}, {3, 5}, {}, {}, {30, 10}}});
  CHECK(comparison.fitted().size() == 2);
  const models::BinnedPapers papers{{0.1, 0.1, 0.1, 0.02}, {0.4, 0.2, 0.05, 0.03}};
  CHECK(predicted_for(comparison, papers, "total", 3) == Approx(40 * 0.15 / 0.2));
}

TEST_CASE("shares of the live papers alone are refused") {
  const data::Histogram shares{{1, 2}, {1, 2}, {0.75, 0.25}, {}, {}, false, true};
  CHECK_THROWS_WITH(validate({.target = shares, .papers = 100}), Says("add up to 1"));
}

TEST_CASE("part of the papers, or fractions, need the number of all papers") {
  auto live = small_table();
  live.dead.clear();
  CHECK_THROWS_WITH(validate({live}), Says("target.papers"));
  CHECK_THROWS_WITH(validate({.target = live, .papers = 5}), Says("lists 17 papers"));
  CHECK(score_of({.target = live, .papers = 100}).loss == score_of({small_table()}).loss);

  auto fractions = small_table();
  fractions.fractions = true;
  for (auto* column : {&fractions.live, &fractions.dead}) {
    for (double& count : *column) count /= 100;
  }
  CHECK_THROWS_WITH(validate({fractions}), Says("fractions"));
  CHECK(score_of({.target = fractions, .papers = 100}).loss ==
        Approx(score_of({small_table()}).loss));
}

TEST_CASE("a ready-made bin may hold the uncited") {
  const Comparison comparison({data::Histogram{{0, 3}, {2, 9}, {20, 10}, {60, 10}, {}, true}});
  REQUIRE(comparison.bounds() == std::vector<std::int64_t>{0, 1, 3, 10});
  const models::BinnedPapers papers{{0.1, 0.2, 0.05}, {0.3, 0.25, 0.05}};
  CHECK(predicted_for(comparison, papers, "live", 0) == Approx(20));
  CHECK(predicted_for(comparison, papers, "dead", 0) == Approx(65));
}

TEST_CASE("a range cuts the bins at its ends") {
  const Comparison comparison({.target = small_table(), .from = 2, .to = 5});
  CHECK(comparison.data()[comparison.fitted().front()].from == 2);
  CHECK(comparison.data()[comparison.fitted().back()].to == 5);
  CHECK_THROWS_AS(validate({.target = small_table(), .from = 50}), InputError);
}

TEST_CASE("a curve can be weighted by its errors, with a second observable") {
  using graph::Observable;
  data::Curve curve{{10, 100}};
  curve.series[Observable::aspl] = {{2, 4}, {0.2, 0.1}};
  curve.series[Observable::edges] = {{10, 200}};
  const std::vector<double> predicted{2.2, 4, 20, 200};
  CHECK(Comparison({curve}).score(predicted).loss == Approx(std::pow(std::log(1.1), 2)));
  CHECK(Comparison({.target = curve, .weighted = true}).score(predicted).loss ==
        Approx(100 * std::pow(std::log(1.1), 2)));
  Objective two{.target = curve, .fitted = {Observable::aspl, Observable::edges}};
  CHECK(Comparison(two).score(predicted).loss ==
        Approx(std::pow(std::log(1.1), 2) + std::pow(std::log(2), 2)));
  two.weighted = true;
  CHECK_THROWS_WITH(validate(two), Says("edges_sem"));
}

}  // namespace netfit::loss
