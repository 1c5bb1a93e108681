#include "data/target.hpp"

#include "core/error.hpp"
#include "data/number_table.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace netfit::data {
namespace {

using Values = std::vector<double>;

Histogram histogram_in(const std::string& bytes, const std::vector<std::string>& columns = {}) {
  return std::get<Histogram>(parse_target("t.csv", bytes, columns));
}
Curve curve_in(const std::string& bytes, const std::vector<std::string>& columns = {}) {
  return std::get<Curve>(parse_target("t.csv", bytes, columns));
}

}  // namespace

TEST_CASE("a histogram reads the same however it was saved") {
  const Histogram clean{{0, 1, 1200}, {0, 1, 1200}, {0, 553, 1}, {4594, 3234, 0}};
  const std::string form = GENERATE(
      as<std::string>{}, "k,live,dead\n0,0,4594\n1,553,3234\n1200,1,0\n",
      "\xEF\xBB\xBFK,Live,DEAD\r\n0,0,4594\r\n1,553,3234\r\n1200,1,0",
      "k,live,dead\r0,0,4594\r1,553,3234\r1200,1,0\r",
      "dead\tk\tlive\n0\t1200\t1\n4594\t0\t0\n\n3234\t1\t553\n",
      "sep=;\nk;live;dead;\n0;0;4.594;\n1;553;3.234;\n1.200;1;0;\n;;;\n",
      "k;live;dead\n0,0;0,0;4 594,0\n1,0;553,0;3 234,0\n1 200,0;1,0;0,0\n",
      "k,live,dead\n0,0,\"4,594\"\n1,553,\"3,234\"\n\"1,200\",1,0\n",
      "Papers by k, live and dead\n\n   k  live  dead\n   0  0  4594\n   1  553  3234\n1200 1 0\n",
      "k\tlive\tdead\n0\t\t0\t4594\n1\t\t553\t3234\n1200\t1\t0\n",
      "# made by hand\n# k live dead\n0 0 4594\n1 553 3234 # a remark\n#2 1 1\n1.2e3 1 0\n",
      "Exported,2024,\nRows,3,\n,,\nk (citations), live , dead\n0, 0, 4594\n1,553,3234\n1200,1,0\n",
      ",k,note,live,dead\n0,0,\"a,\nb\",0,4594\n1,1,c; d,553,3234\n2,1200,\"\"\"e\",1,0\n",
      "```\nk,live,dead\n0,0,4594\nk,live,dead\n1,553,3234\n1200,1,0\n```\n");
  CAPTURE(form);
  CHECK(histogram_in(form) == clean);
}

TEST_CASE("a curve reads the same however it was saved") {
  const Curve clean{{10, 1000}, {{graph::Observable::aspl, {{3.368, 4.125}}}}};
  const std::string form = GENERATE(
      as<std::string>{}, "n,aspl\n10,3.368\n1000,4.125\n", "N;L(N)\n10;3,368\n1.000;4,125\n",
      "n;aspl\n10;3.368\n1000;4.125\n", "n\taspl\n10\t3,368\n1000\t4,125\n",
      "n   aspl\n1000   4,125\n10   3,368\n", "n,aspl,aspl_sem\n10,3.368,nan\n1000,4.125,\n");
  CAPTURE(form);
  CHECK(curve_in(form) == clean);
}

TEST_CASE("a table of counts is read as R, dplyr and pandas head it") {
  const std::string form =
      GENERATE(as<std::string>{}, "\"\",\"Var1\",\"Freq\"\n\"1\",\"0\",7\n\"2\",\"3\",5\n",
               "\"citations\" \"Freq\"\n\"1\" \"0\" 7\n\"2\" \"3\" 5\n", "k n\n1 0 7\n2 3 5\n",
               "k,n\n0,7\n3,5\n", "cited_by_count,n,freq\n0,7,0.58\n3,5,0.42\n", "n,nn\n0,7\n3,5\n",
               "n_citations,count\n3,5\n0,7\n", ",count\n0,7\n3,5\n", "n,Freq\n0,7\n3,5\n");
  CAPTURE(form);
  CHECK(histogram_in(form) == Histogram{.k_min = {0, 3}, .k_max = {0, 3}, .total = {7, 5}});
  CHECK(histogram_in("citations,proportion\n0,0.75\n3,0.25\n").fractions);
  CHECK(curve_in("n,degree,aspl\n10,2,3.5\n").sizes == Sizes{10});
  CHECK_THROWS_WITH(histogram_in("year,n\n2002,7\n2003,5\n"), Says("not a target's header"));
  const auto from_r =
      testing::read_bytes(testing::source_path("tests/fixtures/cases/hist-r-freq.csv"));
  CHECK(histogram_in(from_r) == histogram_in("k,total\n0,50\n1,25\n2,12\n3,6\n4,4\n8,2\n"));
}

TEST_CASE("a target is decoded as the study says") {
  std::string wide = "\xFF\xFE";
  for (const char letter : std::string("k\ttotal\r\n1\t7\r\n")) (wide += letter) += '\0';
  CHECK(parse_target("t", wide, {}, nullptr, "utf-16") == parse_target("t", "k,total\n1,7"));
  CHECK_THROWS_WITH(histogram_in(wide), Says("UTF-16") && Says("encoding"));
  const std::string grouped =
      "k;total\n1;7\xA0"
      "000\n";
  CHECK(parse_target("t", grouped, {}, nullptr, "latin1") == parse_target("t", "k,total\n1,7000"));
  CHECK_THROWS_WITH(histogram_in(grouped), Says("t.csv:2:") && Says("does not decode"));
}

TEST_CASE("prose above a table of aligned tabs is a title") {
  const std::string bytes =
      "Citations of 1981, by paper\nand cited until 1997\n\n   N\t# of papers with N citations\n\n"
      "   0 \t\t 368110\n   1 \t\t  70836\n";
  const Histogram expected{.k_min = {0, 1}, .k_max = {0, 1}, .total = {368110, 70836}};
  CHECK(histogram_in(bytes) == expected);
  CHECK(histogram_in(bytes, {"k", "total"}) == expected);
}

TEST_CASE("a study names columns whose header is missing or unknown") {
  const Histogram expected{.k_min = {1, 2}, .k_max = {1, 2}, .total = {7, 5}};
  CHECK(histogram_in("1 7\n2 5\n", {"k", "total"}) == expected);
  CHECK(histogram_in("Title\nx;Anzahl;Zitate\n9;7;1\n9;5;2\n", {"-", "total", "k"}) == expected);
  CHECK(curve_in("10 3,5\n20 4,5\n", {"n", "aspl"}).sizes == Sizes{10, 20});
  CHECK_THROWS_WITH(histogram_in("1 7\n2 5\n", {"k", "totl"}), Says("did you mean 'total'"));
  CHECK_THROWS_WITH(histogram_in("1 7\n2 5\n", {"k", "live", "dead"}), Says("the table has 2"));
  CHECK_THROWS_WITH(histogram_in("O 7\n2 5\n3 1\n", {"k", "total"}), Says("t.csv:1: k is 'O'"));
}

TEST_CASE("bins and fractions are recognised") {
  const auto histogram = histogram_in("k min,k max,total\n4,9,0.25\n0,3,0.75\n");
  CHECK(histogram == Histogram{{0, 4}, {3, 9}, {}, {}, {0.75, 0.25}, true, true});
}

TEST_CASE("pieces give the mean and its standard error") {
  const auto curve =
      curve_in("piece,start,n,words,aspl\n1,50,10,12,5\n0,0,10,11,3\n0,0,20,30,4\n1,50,20,31,4\n");
  const auto& aspl = curve.series.at(graph::Observable::aspl);
  CHECK(aspl.mean == Values{4, 4});
  CHECK(aspl.sem[0] == Approx(1));
  CHECK(aspl.pieces == std::vector<Values>{{3, 4}, {5, 4}});
  CHECK(curve.starts == Values{0, 50});
  CHECK(curve.words == std::vector<Values>{{11, 30}, {12, 31}});
  CHECK(curve_in("piece,start,n,words,aspl\n0,0,10,11,3\n1,0,10,12,5\n").starts.empty());
}

TEST_CASE("a doubtful target is refused with its line") {
  const auto [bytes, message] = GENERATE(table<std::string, std::string>({
      {"", "is empty"},
      {std::string("PK\3\4\0\0", 6), "workbook"},
      {std::string(2 << 20, '['), "t.csv:1: the line is longer"},
      {"k,live\n", "t.csv:1: the table has a header but no rows"},
      {"1,2\n3,4\n", "t.csv:1: the table has no header"},
      {"x,y\n1,2\n", "t.csv:1: 'x, y' is not a target's header"},
      {"k,live,Live\n1,2,3\n", "t.csv:1: columns 2 and 3"},
      {"k,live\n1,2\n\n1,3\n", "t.csv:4: k = 1 is repeated from line 2"},
      {"k,live\n1,-2\n", "t.csv:2: live is -2"},
      {"k,live\n1.5,2\n", "t.csv:2: k is 1.5"},
      {"k,live\n1e15,2\n", "t.csv:2: k is"},
      {"k,live\n1,nan\n", "t.csv:2: live is 'nan'"},
      {"k,live\n#DIV/0!,2\n1,2\n", "t.csv:2: k is '#DIV/0!'"},
      {"n,aspl,edges\n10,3,9\n20,4,nan\n", "t.csv:3: edges is missing"},
      {"k,live\n1,1e999\n", "t.csv:2: live is '1e999'"},
      {"k,live\n1,5\n2\n", "t.csv:3: live is empty"},
      {"k,live\n1,5\nSum,5\n", "t.csv:3: k is 'Sum'"},
      {"k,live\n1,4,594\n2,7\n", "t.csv:2: this row has 3 cells"},
      {"k,live\n1,1.000\n2,7\n", "t.csv:2: live is ambiguous"},
      {"k,live\n1,60.5\n2,39.5\n", "t.csv:2: live is 60.5"},
      {"k,live\n1,0\n", "add up to 0"},
      {"k,live,x\n1,5,\"a\n2,7,b\n", "t.csv:2: a cell opens with a quote"},
      {"k,live,x\n1,5,\"a\n2,7,\"b\n", "t.csv:2: a cell opens with a quote"},
      {"k live dead\n1 2 3\n2 3\n", "t.csv:3: this row has 2 cells"},
      {"k,live,dead,total\n1,2,3,6\n", "t.csv:2: total is 6"},
      {"k_min,k_max,total\n1,2,5\n2,4,5\n", "t.csv:3: k = 2 is repeated"},
      {"n;aspl\n10;3,5\n20;3.5\n", "t.csv:3: '3.5' needs '.'"},
      {"n,aspl\n10,0.5\n", "t.csv:2: aspl is 0.5"},
      {"n,aspl\n10,3\n10,4\n", "t.csv:3: n = 10 is repeated"},
      {"n,aspl,aspl_sem\n10,3,0.1\n20,4,\n", "t.csv:3: aspl_sem is missing"},
      {"piece,n,aspl\n0,10,3\n0,20,3\n1,10,3\n", "t.csv:4: piece 1 has no row for n = 20"},
      {"k,total,n,aspl\n1,2,10,3\n", "both a histogram and a curve"},
  }));
  CAPTURE(bytes.substr(0, 80));
  CHECK_THROWS_AS(parse_target("t.csv", bytes), InputError);
  CHECK_THROWS_WITH(parse_target("t.csv", bytes), Says(message));
}

TEST_CASE("what a target leaves out is told") {
  std::vector<std::string> notes;
  parse_target("t.csv", "Title\nk,live,deadd\n1,2,3\n", {}, &notes);
  CHECK(notes == std::vector<std::string>{"t.csv: skipped 1 line of title above the table",
                                          "t.csv: did not use the column 'deadd'"});
}

TEST_CASE("the reference tables are targets") {
  const auto read = [](const std::string& name) {
    return testing::read_bytes(testing::source_path("tests/reference/" + name));
  };
  CHECK(histogram_in(read("hep-th-2003.csv")).live.size() == 280);
  CHECK(curve_in(read("ulysses-25-pieces.csv")).series.size() == 2);
}

TEST_CASE("a table of numbers gives the named columns with their lines") {
  const auto table = parse_number_table(
      "p.csv", "Scan of mu\n\nNote;MU;α\nfirst;0,5;1\n\nsecond;0,25;2\n", {"alpha", "α", "mu"});
  CHECK(table.names == std::vector<std::string>{"α", "mu"});
  CHECK(table.columns == std::vector<Values>{{1, 2}, {0.5, 0.25}});
  CHECK(table.lines == std::vector<std::size_t>{4, 6});
  CHECK(table.header_line == 3);
  CHECK(table.other_names == std::vector<std::string>{"Note"});
  CHECK(parse_number_table("p.csv", "mu\n0,5\n1\n", {"mu"}).columns[0] == Values{0.5, 1});
  CHECK_THROWS_WITH(parse_number_table("p.csv", "1,2\n", {"mu"}), Says("needs a header"));
}

}  // namespace netfit::data
