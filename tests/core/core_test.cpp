#include "core/csv_writer.hpp"
#include "core/error.hpp"
#include "core/numbers.hpp"
#include "core/random.hpp"
#include "core/sizes.hpp"
#include "core/statistics.hpp"
#include "core/suggest.hpp"
#include "support/catch.hpp"

namespace netfit {

TEST_CASE("counts are decimal and may have an exponent") {
  CHECK(parse_count("1e4") == 10000);
  CHECK(parse_count("010") == 10);
  for (const char* bad : {"", "1.5", "-1", "0x10", "1_000", "9007199254740993", "nan"}) {
    CHECK_FALSE(parse_count(bad));
  }
}

TEST_CASE("printed numbers read back exactly") {
  Random random(1);
  for (int i = 0; i < 1000; ++i) {
    const double value = std::ldexp(random.uniform(), static_cast<int>(random.below(200)) - 100);
    CHECK(parse_number(format_number(value)) == value);
  }
}

TEST_CASE("sizes are spaced by decade, or listed") {
  CHECK(parse_sizes("10:100:5") == Sizes{10, 16, 25, 40, 63, 100});
  CHECK(parse_sizes("10:30:2") == Sizes{10, 30});
  CHECK(parse_sizes("100, 10,1e3") == Sizes{10, 100, 1000});
  CHECK_THROWS_AS(parse_sizes("100:10:5"), InputError);
}

TEST_CASE("text in a table never becomes a formula") {
  Table table;
  table.add_text("name", "=1+\"a\",b");
  table.add_number("x", -0.1);
  CHECK(to_csv(table) == "name,x\n\"'=1+\"\"a\"\",b\",-0.1\n");
}

TEST_CASE("a misspelling gets a suggestion") {
  CHECK(suggest("replicats", {"sizes", "replicates"}) == "did you mean 'replicates'?");
  CHECK(suggest("x", {"a", "b"}) == "use one of a, b");
}

TEST_CASE("merged tallies equal one tally") {
  Tally first;
  Tally second;
  for (const double value : {2, 4, 4}) first.add(value);
  for (const double value : {4, 5, 5, 7, 9}) second.add(value);
  first.merge(second);
  CHECK(first.mean() == Approx(5));
  CHECK(first.sd() == Approx(std::sqrt(32.0 / 7)));
}

}  // namespace netfit
