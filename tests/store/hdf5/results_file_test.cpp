#include "store/results_file.hpp"

#include <algorithm>

#include "core/csv_writer.hpp"
#include "core/error.hpp"
#include "core/numbers.hpp"
#include "store/sample_run.hpp"

namespace netfit::store::sample {
namespace {

Table mixed_rows(int from, int to) {
  Numbers numbers;
  Counts counts;
  Texts texts;
  for (int row = from; row < to; ++row) {
    numbers.push_back(row % 7 == 3 ? not_a_number : row / 3.0);
    counts.push_back((std::int64_t{1} << 60) - row);
    texts.push_back(row % 20'011 == 1 ? "α too large, " + std::to_string(row) : "");
  }
  return {{{"z", numbers}, {"n", counts}, {"problem", texts}}};
}

Outputs mixed_table(int rows, int chunk_rows) {
  const auto write = [=](const TableSink& sink) {
    for (int from = 0; from == 0 || from < rows; from += chunk_rows) {
      sink(mixed_rows(from, std::min(rows, from + chunk_rows)));
    }
  };
  return {{{"summary", write}, {"empty", [](const TableSink& sink) { sink({}); }}},
          {{"study", std::string(100'000, 'x')}, {"name", "ż"}, {"target", ""}}};
}

fs::path publish_in(const Scratch& scratch, const Outputs& published) {
  Store::open_to_write(scratch.path()).publish(published, finished(1));
  return scratch.path() / results_name;
}

}  // namespace

TEST_CASE("tables come back as they were written") {
  const Scratch scratch;
  const int rows = GENERATE(0, 1, 3000, 32'768, 70'001);
  const Outputs written = mixed_table(rows, 9973);
  const ResultsFile file(publish_in(scratch, written));
  CHECK(file.table_names() == std::vector<std::string>{"summary", "empty"});
  CHECK((to_csv(file.read("summary")) == to_csv(mixed_rows(0, rows))));
  CHECK(file.read("empty").columns.empty());
  auto attributes = written.attributes;
  attributes["format"] = "1";
  CHECK((file.attributes() == attributes));
}

TEST_CASE("single columns can be read") {
  const Scratch scratch;
  const ResultsFile file(publish_in(scratch, mixed_table(2, 2)));
  std::string csv;
  const TableSink keep = [&](const Table& chunk) { csv += to_csv(chunk); };
  file.read("summary", {"n"}, keep);
  CHECK(csv == "n\n1152921504606846976\n1152921504606846975\n");
  CHECK_THROWS_WITH(file.read("summary", {"problen"}, keep), Says("did you mean 'problem'"));
  CHECK_THROWS_WITH(file.read("sumary"), Says("did you mean 'summary'"));
}

TEST_CASE("empty text takes no space") {
  const Scratch scratch;
  const auto write = [](const TableSink& sink) { sink({{{"problem", Texts(200'000)}}}); };
  CHECK(fs::file_size(publish_in(scratch, {{{"summary", write}}})) < 10'000);
}

TEST_CASE("a constant column takes no space, and one that changes late keeps every bit") {
  const Scratch scratch;
  const double constant = GENERATE(1.5, -0.0, not_a_number);
  constexpr std::size_t piece = 32'768;
  Numbers numbers(6 * piece, constant);
  const auto write = [&](const TableSink& sink) { sink({{{"x", numbers}}}); };
  for (const bool changed : {false, true}) {
    if (changed) {
      std::fill_n(numbers.begin() + 2 * piece, piece, 0.0);
      numbers[5 * piece - 1] = 2;
    }
    const fs::path path = publish_in(scratch, {{{"summary", write}}});
    CHECK(fs::file_size(path) / (piece * sizeof(double)) == (changed ? 2 : 0));
    const Numbers read = ResultsFile(path).read("summary").find("x")->as_numbers();
    CHECK(std::ranges::equal(std::as_bytes(std::span(read)), std::as_bytes(std::span(numbers))));
  }
}

TEST_CASE("an open results file outlives its replacement") {
  const Scratch scratch;
  const ResultsFile file(publish_in(scratch, outputs(1)));
  publish_in(scratch, outputs(2));
  CHECK(to_csv(file.read("summary")) == "count\n1\n");
  CHECK(to_csv(ResultsFile(scratch.path() / results_name).read("summary")) == "count\n2\n");
}

TEST_CASE("a damaged results file is refused") {
  const Scratch scratch;
  const fs::path path = publish_in(scratch, mixed_table(3000, 3000));
  std::string bytes = read_bytes(path);
  const auto read = [&] { ResultsFile(scratch.write(results_name, bytes)).read("summary"); };
  SECTION("cut short") { bytes.resize(bytes.size() / 2); }
  SECTION("a changed number") {
    const double number = 1001 / 3.0;
    bytes.at(bytes.find(reinterpret_cast<const char*>(&number), 0, sizeof number)) ^= 1;
  }
  SECTION("changed text") { bytes.at(bytes.find("too large")) ^= 1; }
  CHECK_THROWS_WITH(read(), Says("is damaged"));
}

}  // namespace netfit::store::sample
