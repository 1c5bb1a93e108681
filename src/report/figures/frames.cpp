#include "report/figures/frames.hpp"

#include <algorithm>
#include <cmath>

#include "models/model.hpp"
#include "report/text.hpp"

namespace netfit::report {
namespace {

constexpr std::string_view size_label = "number of nodes N";
constexpr std::size_t most_rows_named = 40;

bool is_observable(const std::string& quantity) {
  return std::ranges::any_of(models::catalogue(), [&](const auto& model) {
    return model->has_sizes() && model->output(quantity) != nullptr;
  });
}

bool crowds_low(Numbers values) {
  constexpr double low_share = 0.1;
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (!spans_decades(values)) return false;
  std::ranges::sort(values);
  return values[(values.size() - 1) / 2] < low_share * values.back();
}

}  // namespace

Figure curve_frame(const std::string& quantity, const std::string& over) {
  if (over != "n" || !is_observable(quantity)) {
    return {.name = quantity, .title = quantity, .x = {over}, .y = {quantity}};
  }
  return {.name = quantity,
          .title = capitalised(label_of(quantity)),
          .x = {std::string(size_label), true},
          .y = {label_of(quantity), quantity == "edges" || quantity == "max_degree"}};
}

void choose_scales(Figure& curve) {
  if (curve.x.label == size_label) return;
  Numbers x, y;
  for (const auto& series : curve.series) {
    x.insert(x.end(), series.x.begin(), series.x.end());
    y.insert(y.end(), series.y.begin(), series.y.end());
  }
  curve.x.log = crowds_low(x);
  curve.y.log = crowds_low(y);
}

Series histogram_steps(const Numbers& values, std::size_t bins, bool log) {
  const auto scale = [&](double value) { return log ? std::log(value) : value; };
  const Extent extent = extent_of(values);
  const double first = scale(extent.from),
               width = (scale(extent.to) - first) / static_cast<double>(bins);
  if (!std::isfinite(width) || width <= 0) return {};
  Numbers counts(bins);
  for (const double value : values) {
    if (std::isfinite(value))
      ++counts[std::min(static_cast<std::size_t>((scale(value) - first) / width), bins - 1)];
  }
  Series steps;
  for (std::size_t bin = 0; bin < bins; ++bin) {
    for (const std::size_t edge : {bin, bin + 1}) {
      const double at = first + width * static_cast<double>(edge);
      steps.add(log ? std::exp(at) : at, counts[bin], 0, counts[bin]);
    }
  }
  return steps;
}

Figure forest_frame(const Texts& names, const std::string& value_label) {
  constexpr std::size_t longest_row_name = 28;
  Figure figure{.x = {"", false, -0.5, static_cast<double>(names.size()) - 0.5},
                .y = {value_label},
                .rows = names};
  const std::size_t step = 1 + (names.size() - 1) / most_rows_named;
  for (std::size_t row = 0; row < names.size(); row += step) {
    figure.x.ticks.push_back({static_cast<double>(row), shortened(names[row], longest_row_name)});
  }
  return figure;
}

}  // namespace netfit::report
