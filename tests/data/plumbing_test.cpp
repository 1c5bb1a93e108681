#include <map>
#include <set>

#include "core/error.hpp"
#include "core/random.hpp"
#include "data/labels.hpp"
#include "data/repeats.hpp"
#include "data/tables/line_reader.hpp"
#include "data/target.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace netfit::data {

TEST_CASE("labels are numbered as a map would number them") {
  Random random(1);
  Labels labels;
  std::map<std::string, graph::Node> plain;
  bool same = true;
  for (int draw = 0; draw < 20'000; ++draw) {
    std::string label;
    for (auto left = random.below(13); left > 0; --left) label += "ab\xFF"[random.below(3)];
    same = same && labels.find(label).has_value() == plain.contains(label);
    const auto expected = plain.emplace(label, plain.size()).first->second;
    same = same && labels.add(label) == expected && labels[expected] == label;
  }
  CHECK(same);
  CHECK(labels.size() == plain.size());
}

TEST_CASE("repeated links go as a set would drop them") {
  constexpr graph::Node nodes = 30;
  Random random(2);
  std::vector<graph::Edge> links, expected;
  std::set<std::pair<graph::Node, graph::Node>> seen;
  for (int draw = 0; draw < 1000; ++draw) {
    links.push_back({static_cast<graph::Node>(random.below(nodes)),
                     static_cast<graph::Node>(random.below(nodes))});
    if (seen.emplace(links.back().from, links.back().to).second) expected.push_back(links.back());
  }
  CHECK(remove_repeats(links, nodes) == 1000 - expected.size());
  CHECK(links == expected);
}

TEST_CASE("lines and their ends may straddle the chunks of a file") {
  const testing::Scratch folder;
  constexpr std::size_t lines = 100'000;
  std::string bytes(GENERATE(0, 1, 2, 3), ' ');
  for (std::size_t line = 0; line < lines; ++line) bytes += "ab\r\n";
  InputFile file(folder.write("lines.txt", bytes));
  LineReader reader(file);
  std::size_t whole = 0;
  while (const auto line = reader.next()) whole += line->ends_with("ab") ? 1 : 0;
  CHECK(whole == lines);
  CHECK(reader.number() == lines);
}

TEST_CASE("a whole file is read, or refused with its name") {
  const testing::Scratch folder;
  const std::string packed(
      "\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b\x4c\x4a\x06\0\xc2\x41\x24\x35\x03\0\0\0", 23);
  CHECK(read_file(folder.write("a.gz", packed)) == "abc");
  CHECK_THROWS_WITH(read_file(folder.write("b.gz", packed.substr(0, 20))),
                    Says("b.gz: the gzip data are cut short"));
  CHECK_THROWS_WITH(read_file(folder.write("c.gz", std::string(packed).replace(16, 1, "x"))),
                    Says("damaged"));
  CHECK_THROWS_WITH(read_file(folder.write("d", std::string(mebibyte + 1, 'x')), mebibyte),
                    Says("limit of 1 MiB"));
  CHECK_THROWS_WITH(read_file(folder.path() / "absent"), Says("absent"));
  CHECK_THROWS_AS(read_file(folder.path()), InputError);
}

TEST_CASE("a damaged target is read or refused, and nothing else") {
  const std::string alphabet = ",;\t \"#\n\r.-e019kn";
  Random random(3);
  std::size_t read = 0, refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string bytes = trial % 2 == 0 ? "# x\nk,live,dead\n0,0,45\n1,\"5,530\",32\n2,4,2\n"
                                       : "piece n aspl\n0 10 3,5\n0 20 4\n1 10 3\n1 20 5\n";
    for (auto left = 1 + random.below(4); left > 0; --left) {
      const std::size_t at = random.below(bytes.size()), removed = random.below(3);
      bytes.replace(at, removed, 1, alphabet[random.below(alphabet.size())]);
    }
    try {
      parse_target("t", bytes);
      ++read;
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK(read > 0);
  CHECK(refused > 0);
}

}  // namespace netfit::data
