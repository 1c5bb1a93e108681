#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/numbers.hpp"
#include "loss/layouts.hpp"

namespace netfit::loss {
namespace {

double weight_of(const Datum& datum) {
  if (datum.observed == 0) return 1;
  if (!(datum.error > 0)) {
    throw InputError(fmt::format(
        "the target has no error for {0} at n = {1}, so it cannot be weighted; give single pieces "
        "or a column {0}_sem, leave that size out with target.from, or drop target.weighted",
        datum.quantity, datum.from));
  }
  return std::abs(datum.observed) / datum.error;
}

}  // namespace

Layout lay_out(const data::Curve& curve, const Objective& objective) {
  if (objective.population || objective.papers) {
    throw InputError("target.population and target.papers are for citations; leave them out");
  }
  for (const auto observable : objective.fitted) {
    if (!curve.series.contains(observable)) {
      throw InputError(fmt::format(
          "the target has no column {0}; make it with `netfit measure text --observe aspl,{0}`",
          graph::name_of(observable)));
    }
  }
  Layout layout;
  std::copy_if(curve.sizes.begin(), curve.sizes.end(), std::back_inserter(layout.sizes),
               [&](std::int64_t size) { return in_range(objective, size, size); });
  for (const auto& [observable, series] : curve.series) {
    const bool wanted =
        std::count(objective.fitted.begin(), objective.fitted.end(), observable) > 0;
    for (std::size_t i = 0; i < curve.sizes.size(); ++i) {
      const std::int64_t size = curve.sizes[i];
      Datum datum{std::string(graph::name_of(observable)), size, size, series.mean[i],
                  series.sem.empty() ? not_a_number : series.sem[i]};
      datum.fitted = wanted && in_range(objective, size, size) && std::isfinite(datum.observed);
      if (datum.fitted && objective.weighted) datum.weight = weight_of(datum);
      layout.data.push_back(datum);
    }
  }
  return layout;
}

}  // namespace netfit::loss
