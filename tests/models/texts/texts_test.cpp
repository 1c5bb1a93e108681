#include <set>

#include "core/statistics.hpp"
#include "models/points.hpp"
#include "models/texts/plain_texts.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace netfit::models {
namespace texts {

using testing::Point;

const std::string novel = "d=0.77 theta=18.5 d_pair=0.94 theta_pair=8";
const std::string novel_with_core = "d=0.7 theta=500 d_pair=0.92 core=0.7 shift=4 hub_pairs=0.5";

Words written_by(const Point& point, Random stream, TextLength length) {
  Words text;
  dynamic_cast<const TextModel&>(point.model).writer()(point.values, stream, length, text);
  return text;
}

/// The pairs of different neighbours from `start` on, until so many words are distinct.
std::set<std::pair<int, int>> plain_edges(const Words& text, std::size_t start, std::size_t size) {
  std::set<std::pair<int, int>> edges;
  std::set<graph::Node> seen{text[start]};
  for (std::size_t i = start; seen.size() < size; ++i) {
    const int word = static_cast<int>(text[i % text.size()]);
    const int next = static_cast<int>(text[(i + 1) % text.size()]);
    seen.insert(next);
    if (word != next) edges.insert(std::minmax(word, next));
  }
  return edges;
}

Rows records_of_point(const Point& point, const Numbers& sizes, const std::string& output,
                      Measuring measuring) {
  Rows records;
  point.model.evaluator()(point.values, point.stream(0),
                          {sizes, mask_of(point.model.output(output)->record), {}, measuring},
                          records);
  return records;
}

/// Distinct words, distinct pairs, words next to themselves, and the count of the commonest word.
std::array<double, 4> traits_of(const Words& text) {
  std::map<graph::Node, double> counts;
  std::set<std::pair<graph::Node, graph::Node>> pairs;
  double doubled = 0, commonest = 0;
  for (std::size_t i = 1; i < text.size(); ++i) {
    commonest = std::max(commonest, ++counts[text[i]]);
    pairs.emplace(text[i - 1], text[i]);
    doubled += text[i - 1] == text[i] ? 1 : 0;
  }
  return {static_cast<double>(counts.size()), static_cast<double>(pairs.size()), doubled,
          commonest};
}

}  // namespace texts

TEST_CASE("pitman-yor meets the reference ensembles") {
  const Texts names{"aspl", "edges", "clustering"};
  for (auto& row : testing::reference_rows("pitman-yor-ensembles.csv")) {
    const testing::Point point("pitman-yor", "d=" + row["d"] + " theta=" + row["theta"] +
                                                 " d_pair=" + row["d_pair"] +
                                                 " theta_pair=" + row["theta_pair"]);
    std::array<Tally, 3> tallies;
    for (int replicate = 0; replicate < std::stoi(row["networks"]) / 2; ++replicate) {
      const Numbers cells = point.cells(point.stream(replicate), std::stod(row["n"]), names);
      for (std::size_t i = 0; i < names.size(); ++i) tallies[i].add(cells[i]);
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
      CAPTURE(point.text(), row["n"], names[i], tallies[i].mean());
      CHECK(std::abs(tallies[i].mean() - std::stod(row[names[i]])) <
            4 * std::hypot(tallies[i].sem(), std::stod(row[names[i] + "_sem"])));
    }
  }
}

TEST_CASE("texts are distributed as those of the plain rule") {
  const auto [model, settings] = GENERATE(table<std::string, std::string>({
      {"pitman-yor", texts::novel},
      {"pitman-yor", "d=0 theta=3 d_pair=0 theta_pair=2"},
      {"pitman-yor", "d=0.5 theta=0.1 d_pair=0.4 theta_pair=0.05"},
      {"pitman-yor-core", texts::novel_with_core},
      {"pitman-yor-core", "d=0.3 theta=2 d_pair=0.8 core=0.8 shift=0.5 hub_pairs=0"},
      {"pitman-yor-core", "d=0.9 theta=50 d_pair=0.99 core=0.3 shift=1 hub_pairs=10"},
      {"pitman-yor-core", "d=0.9 theta=1e6 d_pair=0.999 core=0 shift=1 hub_pairs=1"},
  }));
  const testing::Point point(model, settings);
  constexpr std::size_t words = 80;
  const auto write_plainly =
      model == "pitman-yor" ? testing::plain_pitman_yor : testing::plain_pitman_yor_core;
  Random random(5);
  std::array<Tally, 4> tuned, plain;
  for (int replicate = 0; replicate < 1500; ++replicate) {
    const auto ours = texts::traits_of(texts::written_by(point, point.stream(replicate), {words}));
    const auto theirs = texts::traits_of(write_plainly(point.values, random, words));
    for (std::size_t i = 0; i < ours.size(); ++i) {
      tuned[i].add(ours[i]);
      plain[i].add(theirs[i]);
    }
  }
  for (std::size_t i = 0; i < tuned.size(); ++i) {
    CAPTURE(point.text(), i, tuned[i].mean(), plain[i].mean());
    CHECK(std::abs(tuned[i].mean() - plain[i].mean()) <=
          4 * std::hypot(tuned[i].sem(), plain[i].sem()));
  }
}

TEST_CASE("a text model gives the mean over the pieces of one text") {
  const testing::Point point("pitman-yor", texts::novel);
  constexpr std::size_t pieces = 7, words = 600;
  const Words text = texts::written_by(point, point.stream(0), {words});
  REQUIRE(text.size() == words);
  const Numbers sizes{10, 100, 300, 2000};
  const Rows edges = texts::records_of_point(point, sizes, "edges", {0, pieces, words});
  for (std::size_t i = 0; i < 3; ++i) {
    std::size_t sum = 0;
    for (std::size_t piece = 0; piece < pieces; ++piece) {
      sum += texts::plain_edges(text, piece * words / pieces, std::lround(sizes[i])).size();
    }
    CHECK(edges[i][0] == static_cast<double>(sum) / pieces);
  }
  // Beyond the vocabulary of so many words, the text goes on.
  CHECK(edges[3][0] == point.cells(point.stream(0), 2000, {"edges"})[0]);
  const Rows degrees = texts::records_of_point(point, {100}, "degrees", {0, pieces, words});
  double ends = 0;
  for (std::size_t i = 0; i < degrees[0].size(); i += 2) ends += degrees[0][i] * degrees[0][i + 1];
  CHECK(ends == Approx(2 * edges[1][0]));
}

TEST_CASE("a subset of pieces that overlap heavily gives nearly their mean") {
  const testing::Point point("pitman-yor", texts::novel);
  const Words text = texts::written_by(point, point.stream(0), {8000});
  Tally all;
  for (std::size_t piece = 0; piece < 25; ++piece) {
    all.add(static_cast<double>(texts::plain_edges(text, piece * 320, 1000).size()));
  }
  const Rows edges = texts::records_of_point(point, {1000}, "edges", {0, 25, 8000});
  CHECK(std::abs(edges[0][0] - all.mean()) < all.sd() / 2);
}

TEST_CASE("nearby points write similar texts on one stream") {
  const testing::Point point("pitman-yor", texts::novel);
  const testing::Point near("pitman-yor", "d=0.772 theta=18.7 d_pair=0.938 theta_pair=8.2");
  Tally alone, change;
  for (int replicate = 0; replicate < 200; ++replicate) {
    const double aspl = point.cells(Random(replicate), 500, {"aspl"})[0];
    alone.add(aspl);
    change.add(near.cells(Random(replicate), 500, {"aspl"})[0] - aspl);
  }
  CHECK(change.sd() < 0.4 * alone.sd());
}

TEST_CASE("the expected words are about those that texts take") {
  const auto [model, settings, factor] = GENERATE(table<std::string, std::string, double>({
      {"pitman-yor", texts::novel, 2},
      {"pitman-yor", "d=0.6 theta=5 d_pair=0.7 theta_pair=1", 2},
      {"pitman-yor", "d=0.9 theta=100 d_pair=0.3 theta_pair=0.5", 2},
      {"pitman-yor", "d=0 theta=200 d_pair=0 theta_pair=5", 2},
      {"pitman-yor-core", texts::novel_with_core, 2},
      {"pitman-yor-core", "d=0.2 theta=3 d_pair=0.6 core=0.5 shift=1 hub_pairs=1", 4},
  }));
  const testing::Point point(model, settings);
  Tally words;
  for (int replicate = 0; replicate < 20; ++replicate) {
    words.add(std::log(texts::written_by(point, point.stream(replicate), {0, 500}).size()));
  }
  CAPTURE(point.text(), std::exp(words.mean()));
  CHECK(std::abs(std::log(point.model.cost(point.values, 500, 0).extra) - words.mean()) <
        std::log(factor));
}

TEST_CASE("a text that would never reach its size is refused") {
  const std::string settings = GENERATE(as<std::string>{}, "d=0 theta=5 d_pair=0.9 theta_pair=8",
                                        "d=0.7 theta=5 d_pair=0 theta_pair=1e-9");
  const testing::Point point("pitman-yor", settings);
  CHECK_THAT(point.model.refusal(point.values, 1000, default_max_edges).value_or(""),
             Says("words at size 1000"));
}

}  // namespace netfit::models
