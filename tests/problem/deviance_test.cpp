#include "problem/deviance.hpp"

#include "core/numbers.hpp"
#include "core/random.hpp"
#include "core/table.hpp"
#include "graph/observables.hpp"
#include "support/catch.hpp"

namespace netfit::problem {
namespace {

void require_plain_sum(const Numbers& predicted, const Numbers& observed) {
  double plain = 0;
  for (std::size_t i = 0; i < observed.size(); ++i) plain += deviance(predicted[i], observed[i]);
  const std::string_view usual_path = graph::vector_path();
  for (const std::string& path : graph::vector_paths()) {
    graph::use_vector_path(path);
    const double total = total_deviance(predicted, observed);
    if (total == plain || (std::isnan(total) && std::isnan(plain))) continue;
    CAPTURE(path, predicted, observed, total - plain);
    FAIL("the sums differ");
  }
  graph::use_vector_path(usual_path);
}

TEST_CASE("deviances taken together have the very bits of those taken singly") {
  Random random(1);
  for (const double spread : {1e-9, 0.01, 0.1, 0.5, 3.0, 200.0}) {
    for (int trial = 0; trial < 10'000; ++trial) {
      // Most hold one datum among empty bins, so that no sum can hide its last bit.
      Numbers predicted(trial % 4 == 0 ? random.below(20) : 4), observed = predicted;
      for (std::size_t i = 0; i < observed.size(); ++i) {
        if (trial % 4 != 0 && i != trial / 4 % 4U) continue;
        observed[i] = static_cast<double>(random.below(30));
        predicted[i] =
            (observed[i] + spread * random.uniform()) * std::exp(spread * random.normal());
      }
      require_plain_sum(predicted, observed);
    }
  }
  CHECK(total_deviance(Numbers{1, 2, 3, 8}, Numbers{1, 0, 3, 2}) ==
        Approx(4 + 4 * (3 - std::log(4))));
}

TEST_CASE("an extreme or undefined prediction has its usual deviance among others") {
  using Limits = std::numeric_limits<double>;
  for (const double predicted : {0.0, -0.0, -1.0, 1.0, 2 - 0x1p-52, 1e-310, Limits::min(),
                                 Limits::max(), infinity, -infinity, not_a_number}) {
    for (const double observed : {0.0, 1e-3, 1.0, 7.0})
      require_plain_sum({0, predicted, 0, 0}, {0, observed, 0, 0});
  }
  CHECK(total_deviance(Numbers{1, 0, 1, 1}, Numbers{1, 1, 1, 1}) == infinity);
}

}  // namespace
}  // namespace netfit::problem
