#include "core/durations.hpp"

#include "core/error.hpp"
#include "core/shell.hpp"
#include "support/catch.hpp"

namespace netfit {

TEST_CASE("durations are read with units or as a clock time") {
  const std::vector<std::pair<const char*, double>> times{
      {"45", 45},      {"0.5s", 0.5},  {"90m", 5400},     {"90min", 5400},       {"1.5h", 5400},
      {"1h30m", 5400}, {"2d", 172800}, {"1:30:00", 5400}, {"1-12:00:01", 129601}};
  for (const auto& [text, seconds] : times) CHECK(parse_duration("it", text) == seconds);
  for (const char* text : {"", "0", "-5m", "1:30", "30m1h", "1h30", "m", "soon", "1,5h", "1::"}) {
    CHECK_THROWS_AS(parse_duration("it", text), InputError);
  }
}

TEST_CASE("a shell word is quoted when it must be") {
  CHECK(shell_word("results/a-1.b") == "results/a-1.b");
  CHECK(shell_word("") == "''");
  CHECK(shell_word("it's $(x)") == R"('it'\''s $(x)')");
}

}  // namespace netfit
