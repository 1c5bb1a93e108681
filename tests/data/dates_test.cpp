#include "data/citations/dates.hpp"

#include "support/catch.hpp"

namespace netfit::data {
namespace {

std::string shown(std::optional<Period> period) {
  return period ? format_day(period->first) + " " + format_day(period->last) : "none";
}

}  // namespace

TEST_CASE("a day is read in its usual spellings") {
  const std::string text = GENERATE(as<std::string>{}, "2003-01-15", "2003/1/15", "20030115",
                                    "2003-01-15T10:00:00.5Z", "2003-01-15 00:00:00", "15.01.2003",
                                    "15 Jan 2003", "15-JAN-2003", "January 15, 2003");
  CAPTURE(text);
  CHECK(shown(parse_period(text)) == "2003-01-15 2003-01-15");
}

TEST_CASE("a year or a month is a period") {
  CHECK(shown(parse_period("2003")) == "2003-01-01 2003-12-31");
  CHECK(shown(parse_period("2003.0")) == "2003-01-01 2003-12-31");
  CHECK(shown(parse_period("2000-02")) == "2000-02-01 2000-02-29");
  CHECK(shown(parse_period("Feb 1900")) == "1900-02-01 1900-02-28");
}

TEST_CASE("what is no date, or could be two, is not read") {
  const std::string text =
      GENERATE(as<std::string>{}, "", "2003-13", "2003-02-30", "2003-01-257", "37636", "2003.5",
               "-2003", "01/02/2003", "15.01.03", "2003-01-15-1", "soon", "2003-x");
  CAPTURE(text);
  CHECK(shown(parse_period(text)) == "none");
}

TEST_CASE("the order settles a date with slashes") {
  CHECK(format_day(parse_period("01/02/2003", DateOrder::day_first)->first) == "2003-02-01");
  CHECK(format_day(parse_period("01/02/2003", DateOrder::month_first)->first) == "2003-01-02");
}

TEST_CASE("a timespan comes off the citing date") {
  const auto less = [](const char* date, const char* span) {
    const auto day = subtract_timespan(parse_period(date)->first, span);
    return day ? format_day(*day) : "none";
  };
  CHECK(less("2015-05-26", "P2Y0M16D") == "2013-05-10");
  CHECK(less("2015-03-02", "P0Y0M10D") == "2015-02-20");
  CHECK(less("2016-02-29", "P1Y") == "2015-02-28");
  CHECK(less("2015-05", "-P1Y8M") == "2017-01-01");
  for (const char* span : {"", "P", "2Y", "P2", "P2W", "P1M1Y", "P99999Y"}) {
    CHECK(less("2015", span) == "none");
  }
}

TEST_CASE("an arXiv number gives its month") {
  const auto [id, month] =
      GENERATE(table<std::string, std::string>({{"hep-th/9108001", "1991-08-01"},
                                                {"9912293", "1999-12-01"},
                                                {"1001", "2000-01-01"},
                                                {"math.GT/0309136v2", "2003-09-01"},
                                                {"solv-int/9901001", "1999-01-01"},
                                                {"arXiv:0704.0001v12", "2007-04-01"},
                                                {"704.0001", "2007-04-01"},
                                                {"https://arxiv.org/abs/2412.12345", "2024-12-01"},
                                                {"9913001", ""},
                                                {"0801001", ""},
                                                {"0703.0001", ""},
                                                {"1501.1", ""},
                                                {"11203005", ""},
                                                {"42", ""},
                                                {"paper", ""}}));
  CAPTURE(id);
  const Day day = arxiv_month(bare_arxiv_id(id)).first;
  CHECK((day == undated ? "" : format_day(day)) == month);
}

}  // namespace netfit::data
