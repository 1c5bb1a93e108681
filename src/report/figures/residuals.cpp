#include "report/figures/residuals.hpp"

#include <algorithm>
#include <cmath>

#include "report/text.hpp"

namespace netfit::report {

Figure growth_frame(const std::string& quantity) {
  return {.name = quantity,
          .title = capitalised(label_of(quantity)),
          .x = {"number of nodes N", true},
          .y = {label_of(quantity), quantity == "edges" || quantity == "max_degree"}};
}

Residuals::Residuals(results::Records rows)
    : rows_(std::move(rows)), quantities_(distinct(rows_, "quantity")) {
  for (const auto& name : quantities_) {
    if (name == "live" || name == "dead" || name == "total") target_ = Target::histogram;
    if (name.starts_with("observed_")) target_ = Target::figures;
  }
  if (target_ == Target::figures) return;
  std::ranges::stable_sort(rows_, {}, [](const auto& row) { return row["from"]; });
}

Texts Residuals::quantities(bool fitted) const {
  Texts found;
  for (const auto& quantity : quantities_) {
    // The uncited papers count as `total` also in a fit to the live and the dead.
    const bool used = std::ranges::any_of(where(rows_, "quantity", quantity), [](const auto& row) {
      return row["fitted"] > 0 && row["to"] > 0;
    });
    if (used == fitted) found.push_back(quantity);
  }
  return found;
}

Axis Residuals::x_axis() const {
  if (target_ == Target::histogram) return {"citations k + 1", true};
  if (target_ == Target::curve) return growth_frame("").x;
  Axis axis{"observed figure", false, -0.5, static_cast<double>(quantities_.size()) - 0.5};
  for (const auto& name : quantities_) {
    axis.ticks.push_back({static_cast<double>(axis.ticks.size()), label_of(name)});
  }
  return axis;
}

double Residuals::position(const results::Record& row) const {
  if (target_ == Target::histogram) return std::sqrt((row["from"] + 1) * (row["to"] + 1));
  if (target_ == Target::curve) return row["from"];
  return static_cast<double>(std::ranges::find(quantities_, row.text("quantity")) -
                             quantities_.begin());
}

Figure Residuals::comparison(const std::string& quantity) const {
  Figure figure = growth_frame(quantity);
  figure.caption = "Bars and band: one standard error of the data and of the simulated mean.";
  if (target_ == Target::histogram) {
    figure.x = x_axis();
    figure.y = {"papers with k citations", true};
    figure.caption =
        "Each bin's count divided by its width, with one standard error. Empty bins do not show.";
  }
  Series fitted{"data, fitted", Mark::points, black};
  Series unfitted{"data, not fitted", Mark::open_points, black};
  Series model{"model", Mark::line};
  for (const auto& row : where(rows_, "quantity", quantity)) {
    const double width = row["to"] - row["from"] + 1;
    (row["fitted"] > 0 ? fitted : unfitted)
        .add(position(row), row["observed"] / width, row["observed_error"] / width);
    if (std::isnan(row["model"])) continue;
    model.add(position(row), row["model"] / width, row["model_error"] / width);
  }
  figure.series = {model, fitted, unfitted};
  return figure;
}

template <class Add>
Figure Residuals::over_fitted(Figure figure, const Add& add) const {
  figure.x = x_axis();
  for (const auto& quantity : quantities_) {
    Series series{target_ == Target::figures ? "" : label_of(quantity), Mark::points,
                  target_ == Target::figures ? 0 : static_cast<int>(figure.series.size())};
    for (const auto& row : where(rows_, "quantity", quantity)) {
      if (row["fitted"] > 0) add(series, row);
    }
    if (!series.x.empty()) figure.series.push_back(series);
  }
  return figure;
}

Figure Residuals::ratios() const {
  const Figure frame{.name = "ratio",
                     .title = "Data over model",
                     .caption = "The fitted numbers. Bars: one standard error of data and model.",
                     .y = {"data / model"},
                     .guide = 1};
  return over_fitted(frame, [&](Series& series, const results::Record& row) {
    const double ratio = row["observed"] / row["model"];
    const double noise = std::isnan(row["model_error"]) ? 0 : ratio * row["model_error"];
    series.add(position(row), ratio, std::hypot(row["observed_error"], noise) / row["model"]);
  });
}

Figure Residuals::residuals(const std::string& loss) const {
  const Figure frame{
      .name = "residuals",
      .title = "Residuals",
      .caption =
          "The terms whose squares the loss sums." +
          std::string(loss == "poisson" ? " Counting noise alone keeps most within ±2." : ""),
      .y = {loss + " residual"},
      .guide = 0};
  return over_fitted(
      frame, [&](Series& dots, const auto& row) { dots.add(position(row), row["residual"]); });
}

Figure Residuals::live_to_dead() const {
  Series data{"data", Mark::points, black};
  Series model{"model", Mark::line};
  for (const auto& live : where(rows_, "quantity", "live")) {
    for (const auto& dead : where(rows_, "quantity", "dead")) {
      if (dead["from"] != live["from"] || dead["observed"] <= 0 || live["observed"] <= 0) continue;
      const auto noise = [](const auto& row) { return row["observed_error"] / row["observed"]; };
      const double ratio = live["observed"] / dead["observed"];
      data.add(position(live), ratio, ratio * std::hypot(noise(live), noise(dead)));
      model.add(position(live), live["model"] / dead["model"]);
    }
  }
  return {.name = "live-to-dead",
          .title = "Live papers for each dead one",
          .caption = "A death rate of b / (k + 1) makes this a straight line of slope 1.",
          .x = x_axis(),
          .y = {"live / dead", true},
          .series = {model, data}};
}

Grid Residuals::grid() const {
  Grid grid{{"Figure", "Observed", "Model", "Difference"}};
  for (const auto& row : rows_) {
    grid.push_back({row.text("quantity"), rounded(row["observed"]), rounded(row["model"]),
                    percent(row["model"] / row["observed"] - 1)});
  }
  return grid;
}

}  // namespace netfit::report
