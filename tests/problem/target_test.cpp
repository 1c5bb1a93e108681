#include <cmath>

#include "core/error.hpp"
#include "problem/prediction.hpp"
#include "support/catch.hpp"

namespace netfit::problem {
namespace {

struct Papers {
  Numbers live, dead;
};

Target target_of(const TargetSettings& settings, const char* model = "live-dead") {
  return {settings, *models::model_named(model)};
}

Prediction prediction_of(const Target& target) {
  const auto model = models::model_named("live-dead");
  return {target, {{}, {model->output("live"), model->output("dead")}, target.bounds}};
}

Numbers cells_of(const Papers& papers) {
  Numbers cells = papers.live;
  cells.insert(cells.end(), papers.dead.begin(), papers.dead.end());
  return cells;
}

Numbers predictions_of(const Target& target, const Papers& papers) {
  Numbers predicted;
  prediction_of(target).predict(cells_of(papers), predicted);
  return predicted;
}

data::Histogram small_table() {
  return {{0, 1, 2, 5}, {0, 1, 2, 5}, {1, 10, 4, 2}, {49, 30, 4, 0}};
}

/// Bins 0, 1, 2, 3 and 4 to 6.
const Papers small_model{{0.1, 0.1, 0.05, 0.02, 0.01}, {0.4, 0.2, 0.05, 0.02, 0.01}};

double predicted_for(const Target& target, const Papers& papers, const std::string& quantity,
                     double from) {
  for (std::size_t i = 0; i < target.data.size(); ++i) {
    if (target.block_of(i).quantity == quantity && target.data[i].from == from)
      return predictions_of(target, papers)[i];
  }
  return -1;
}

Score score_of(const TargetSettings& settings) {
  const Target target = target_of(settings);
  const Score score = target.score(predictions_of(target, small_model));
  Numbers scratch;
  CHECK(prediction_of(target).score(target, cells_of(small_model), scratch).rms == score.rms);
  Prediction fitted = prediction_of(target);
  fitted.keep_only_fitted(target);
  CHECK(fitted.score(target, cells_of(small_model), scratch).rms == score.rms);
  return score;
}

}  // namespace

TEST_CASE("bins follow the powers of ten, and the last holds the largest k") {
  CHECK(logarithmic_bounds(100, 5) ==
        std::vector<std::int64_t>{0, 1, 2, 3, 4, 7, 10, 16, 26, 40, 64, 100, 159});
  CHECK(logarithmic_bounds(999'999, 1).back() == 1'000'000);
}

TEST_CASE("each loss matches a sum by hand") {
  // The model has 10, 5, 2 and 1 live papers where the data have 10, 4, 0 and 2.
  CHECK(score_of({small_table(), Loss::relative}).loss == Approx(0.0625 + 0.25));
  CHECK(score_of({small_table(), Loss::log}).loss ==
        Approx(std::pow(std::log(1.25), 2) + std::pow(std::log(0.5), 2)));
  const Score poisson = score_of({small_table()});
  CHECK(poisson.loss == Approx(2 * (1 - 4 * std::log(1.25)) + 4 + 2 * (-1 + 2 * std::log(2))));
  CHECK(poisson.rms == Approx(std::sqrt(poisson.loss / 4)));
}

TEST_CASE("the uncited of both columns meet the model's live and dead together") {
  const Target comparison = target_of({.contents = small_table(), .population = Population::both});
  CHECK(comparison.fitted.size() == 9);
  CHECK(comparison.data[8].observed == 50);
  CHECK(predicted_for(comparison, small_model, "total", 0) == Approx(50));
}

TEST_CASE("a table without the uncited is compared with the cited papers alone") {
  const Target comparison = target_of({data::Histogram{{1, 5}, {1, 5}, {}, {}, {30, 10}}});
  CHECK(predicted_for(comparison, small_model, "total", 1) == Approx(40 * 0.3 / 0.5));
  CHECK_THAT(comparison.notes.at(0), Says("normalised over k >= 1"));
}

TEST_CASE("a table of the tail alone is compared with the model's tail") {
  const Target comparison = target_of({data::Histogram{{3, 5}, {3, 5}, {}, {}, {30, 10}}});
  CHECK(comparison.fitted.size() == 2);
  const Papers papers{{0.1, 0.1, 0.1, 0.02}, {0.4, 0.2, 0.05, 0.03}};
  CHECK(predicted_for(comparison, papers, "total", 3) == Approx(40 * 0.15 / 0.2));
}

TEST_CASE("shares of the live papers alone are refused") {
  const data::Histogram shares{{1, 2}, {1, 2}, {0.75, 0.25}, {}, {}, false, true};
  CHECK_THROWS_WITH(target_of({.contents = shares, .papers = 100}), Says("add up to 1"));
}

TEST_CASE("part of the papers, or fractions, need the number of all papers") {
  auto live = small_table();
  live.dead.clear();
  CHECK_THROWS_WITH(target_of({live}), Says("target.papers"));
  CHECK_THROWS_WITH(target_of({.contents = live, .papers = 5}), Says("lists 17 papers"));
  CHECK(score_of({.contents = live, .papers = 100}).loss == score_of({small_table()}).loss);

  auto fractions = small_table();
  fractions.fractions = true;
  for (auto* column : {&fractions.live, &fractions.dead}) {
    for (double& count : *column) count /= 100;
  }
  CHECK_THROWS_WITH(target_of({fractions}), Says("fractions"));
  CHECK(score_of({.contents = fractions, .papers = 100}).loss ==
        Approx(score_of({small_table()}).loss));
}

TEST_CASE("a ready-made bin may hold the uncited") {
  const Target comparison =
      target_of({data::Histogram{{0, 3}, {2, 9}, {20, 10}, {60, 10}, {}, true}});
  REQUIRE(comparison.bounds == std::vector<std::int64_t>{0, 1, 3, 10});
  const Papers papers{{0.1, 0.2, 0.05}, {0.3, 0.25, 0.05}};
  CHECK(predicted_for(comparison, papers, "live", 0) == Approx(20));
  CHECK(predicted_for(comparison, papers, "dead", 0) == Approx(65));
}

TEST_CASE("a range cuts the bins at its ends") {
  const Target comparison = target_of({.contents = small_table(), .from = 2, .to = 5});
  CHECK(comparison.data[comparison.fitted.front()].from == 2);
  CHECK(comparison.data[comparison.fitted.back()].to == 5);
  CHECK_THROWS_AS(target_of({.contents = small_table(), .from = 50}), InputError);
}

TEST_CASE("a curve can be weighted by its errors, with a second observable") {
  using graph::Observable;
  data::Curve curve{{10, 100}};
  curve.series[Observable::aspl] = {{2, 4}, {0.2, 0.1}};
  curve.series[Observable::edges] = {{10, 200}};
  const std::vector<double> predicted{2.2, 4, 20, 200};
  CHECK(target_of({curve}, "dm").score(predicted).loss == Approx(std::pow(std::log(1.1), 2)));
  CHECK(target_of({.contents = curve, .weighted = true}, "dm").score(predicted).loss ==
        Approx(100 * std::pow(std::log(1.1), 2)));
  TargetSettings two{.contents = curve, .observables = {"aspl", "edges"}};
  // Noise and floor; the edges have no errors, and are as noisy as a count of the nodes.
  const double floor = 0.015 * 0.015;
  const std::array variances{0.01 + floor, 0.025 * 0.025 + floor, 0.1 + floor, 0.01 + floor};
  double mean_weight = 0;
  for (const double variance : variances) mean_weight += 0.25 / variance;
  CHECK(
      target_of(two, "dm").score(predicted).loss * mean_weight ==
      Approx(std::pow(std::log(1.1), 2) / variances[0] + std::pow(std::log(2), 2) / variances[2]));
  two.weighted = true;
  CHECK_THROWS_WITH(target_of(two, "dm"), Says("edges_sem"));
}

TEST_CASE("a joint fit leaves out what is mostly noise, and degree bins with few nodes") {
  const auto curve = data::parse_target(
      "t.csv",
      "n,aspl,clustering,clustering_sem,degree_1,degree_2,degree_4_to_6,pieces,text_words\n"
      "10,3,0.01,0.008,2,8,0,25,9000\n100,4,0.05,0.005,1,60,30,25,9000\n");
  const Target target =
      target_of({.contents = curve, .observables = {"aspl", "clustering", "degrees"}}, "dm");
  CHECK(target.fitted == std::vector<std::size_t>{0, 1, 3, 7, 8});
  CHECK(target.measured.pieces == 25);
  CHECK(target.measured.words == 9000);
  REQUIRE(target.bounds == Counts{0, 1, 2, 3, 4, 7});
  Numbers predicted;
  const models::Probe probe{{100}, {models::model_named("dm")->output("degrees")}, target.bounds};
  Prediction(target, probe).predict(Numbers{0, 0.02, 0.5, 0.1, 0.25}, predicted);
  CHECK(Numbers(predicted.begin() + 6, predicted.end()) == Numbers{2, 50, 25});
  CHECK(target_of({.contents = curve, .observables = {"clustering"}}, "dm").fitted.size() == 2);
}

TEST_CASE("listed degrees are a target, and a target without degrees says how to get them") {
  const auto listed =
      data::parse_target("t.csv", "n,degree,fraction\n200,2,0.5\n200,4,0.25\n200,6,0.25\n");
  const Target target = target_of({.contents = listed, .observables = {"degrees"}}, "dm");
  REQUIRE(target.fitted.size() == 2);
  CHECK(std::tuple(target.data[1].from, target.data[1].to, target.data[1].observed) ==
        std::tuple(4.0, 6.0, 100.0));
  CHECK_THROWS_WITH(target_of({listed}, "dm"), Says("target.observables: [degrees]"));
  const auto plain = data::parse_target("t.csv", "n,aspl\n10,3\n");
  CHECK_THROWS_WITH(target_of({.contents = plain, .observables = {"degrees"}}, "dm"),
                    Says("--observe all"));
  CHECK_THROWS_WITH(data::parse_target("t.csv", "n,aspl,degree_2_to_4,Degree 4\n10,3,5,2\n"),
                    Says("degree_2_to_4 and degree_4 overlap"));
}

TEST_CASE("single pieces tell the length of their text, if they are evenly spaced") {
  const auto measured = [](const std::string& last_start) {
    const std::string rows =
        "piece,start,n,aspl\n0,0,10,3\n1,333,10,4\n2," + last_start + ",10,5\n";
    const auto how = target_of({data::parse_target("t.csv", rows)}, "dm").measured;
    return std::array{how.pieces, how.words};
  };
  CHECK(measured("667") == std::array<std::int64_t, 2>{3, 1001});
  CHECK(measured("900") == std::array<std::int64_t, 2>{0, 0});
}

}  // namespace netfit::problem
