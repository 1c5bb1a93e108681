#include "engine/mpi/messages.hpp"

#include "support/catch.hpp"

namespace netfit::engine {
namespace {

TEST_CASE("a report survives the wire, and one cut short is refused") {
  const Report sent{3, 77, {{1.5, -0.0, 2}, {2, 2, 3}}, {{1, "no such graph"}}, 0.25, 4};
  const std::string bytes = encode(sent);
  const auto got = std::get<Report>(decode(bytes));
  CHECK(std::tie(got.worker, got.batch, got.seconds, got.returned) == std::tuple(3, 77, 0.25, 4));
  CHECK((got.results.values == sent.results.values && got.results.ends == sent.results.ends));
  CHECK((got.faults.at(0).index == 1 && got.faults.at(0).message == "no such graph"));
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    CHECK_THROWS_AS(decode(bytes.substr(0, size)), std::logic_error);
  }
}

}  // namespace
}  // namespace netfit::engine
