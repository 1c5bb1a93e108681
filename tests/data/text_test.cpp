#include <array>
#include <cmath>

#include "core/csv_writer.hpp"
#include "data/target.hpp"
#include "data/text/text_curves.hpp"
#include "data/text/word_network.hpp"
#include "data/words.hpp"

namespace netfit::data {

TEST_CASE("words are runs of letters, marks and digits, with single inner hyphens") {
  CHECK(words_of("\uFEFFIt's a well\u2011known well-known--_fact_, -in 1904-") ==
        "it s a well-known well-known fact in 1904");
  CHECK(words_of("Cafe\u0301 CAFÉ ca\u00ADfé ΟΔΟΣ Всё हिन्दी 𐐀") ==
        "café café café οδος всё हिन्दी 𐐨");
  CHECK(words_of("我们 喜欢\u3000读书。") == "我们 喜欢 读书");
}

TEST_CASE("options keep apostrophes and punctuation") {
  CHECK(words_of("'Don’t,' the boys' don't", {.apostrophes = true}) == "don't the boys don't");
  CHECK(words_of("\"So,\" he--it's pre- (war)... Well… — no?! 好。", {.punctuation = true}) ==
        "so , he — it s pre war … well … — no ? ! 好 。");
}

TEST_CASE("front and back matter can be left out") {
  const std::string book =
      "licence\r\n*** START OF THE BOOK ***\r\nPreface\rChapter One\nmiddle\n"
      "The End notes\n***END OF THE BOOK\nlicence";
  CHECK(words_of(book) == "preface chapter one middle the end notes");
  CHECK(words_of(book, {.lines = {4, 5}}) == "chapter one middle");
  CHECK(words_of(book, {.start_at = "CHAPTER", .stop_at = "the end"}) == "chapter one middle");
  CHECK(words_of(book + "\n" + book, {.start_at = "notes", .stop_at = "one"}) ==
        "notes preface chapter");
  CHECK_THROWS_WITH(words_of(book, {.start_at = "licence"}), Says("--start-at 'licence' is not"));
}

TEST_CASE("bytes are decoded strictly") {
  CHECK(words_of("a\nni\xF1o", {.encoding = "latin1"}) == "a niño");
  CHECK(words_of(std::string("\xFF\xFE"
                             "a\0 \0b\0",
                             8),
                 {.encoding = "utf-16"}) == "a b");
  CHECK_THROWS_WITH(words_of("a\nni\xF1o"), Says("a.txt:2: byte 5") && Says("--encoding"));
  CHECK_THROWS_WITH(words_of("a b\xC3"), Says("a.txt:1: byte 4"));
  CHECK_THROWS_WITH(words_of("a b", {.encoding = "klingon"}), Says("is unknown"));
  CHECK_THROWS_WITH(words_of(std::string("a\0b", 3)), Says("binary"));
}

TEST_CASE("what makes no network is refused") {
  CHECK_THROWS_WITH(words_of(""), Says("is empty"));
  CHECK_THROWS_WITH(words_of("no, no"), Says("only one distinct word"));
  std::string accents = "a b";
  for (int mark = 0; mark < 101; ++mark) accents += "\u0301";
  CHECK_THROWS_WITH(words_of(accents), Says("limit of 100 accents"));
}

TEST_CASE("the Heaps exponent is that of the vocabulary's growth") {
  std::string fresh, square_root;
  for (int word = 1; word <= 100'000; ++word) {
    if (word <= 1000) fresh += std::to_string(word) + ' ';
    square_root += std::to_string(static_cast<int>(std::sqrt(word))) + ' ';
  }
  CHECK(heaps_exponent(text_of(fresh), usual_heaps_lengths) == Approx(1));
  CHECK(heaps_exponent(text_of(square_root), {1000}) == Approx(0.5).margin(0.005));
  CHECK(std::isnan(heaps_exponent(text_of("a b"), usual_heaps_lengths)));
  CHECK(implied_alpha(0.8) == Approx(0.25));
}

TEST_CASE("every curve that is printed is a target") {
  const std::array texts{text_of("a b c a d e b f g a h c"), text_of("p q p r s t q u v w x r")};
  const CurvePlan plan{.sizes = {2, 3, 6, 9},
                       .observables = graph::parse_observables("all"),
                       .pieces = GENERATE(1U, 3U),
                       .shuffles = GENERATE(0U, 1U, 2U)};
  Notes notes;
  const auto curves = measure_curves(std::span(texts).first(GENERATE(1, 2)), plan, notes);
  const auto mean = std::get<Curve>(parse_target("mean", to_csv(mean_curve_table(curves))));
  const auto each = std::get<Curve>(parse_target("each", to_csv(piece_table(curves))));
  CHECK(mean.sizes == Sizes{2, 3, 6});
  const Series& pieces = each.series.at(graph::Observable::aspl);
  CHECK(pieces.pieces.size() == curves.pieces.size());
  CHECK(pieces.mean[2] == Approx(mean.series.at(graph::Observable::aspl).mean[2]));
  CHECK(each.starts.empty() == (curves.pieces.size() > plan.pieces));
}

TEST_CASE("a shuffle is uniform") {
  // The first three words differ if the last is an a, as in half of all orders.
  const CurvePlan plan{.sizes = {3}, .shuffles = 3000};
  Notes notes;
  const auto curves = measure_curves(std::array{text_of("a a b c")}, plan, notes);
  const auto early = std::ranges::count_if(
      curves.pieces, [](const PieceCurve& piece) { return piece.words[0] == 3; });
  CHECK(static_cast<double>(early) == Approx(1500).margin(4 * 27.4));
}

}  // namespace netfit::data
