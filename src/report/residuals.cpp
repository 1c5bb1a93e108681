#include "report/residuals.hpp"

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

Residuals::Residuals(const Table& table) {
  const Texts names = results::texts_in(table, "quantity");
  const auto column = [&](std::string_view name) { return results::numbers_in(table, name); };
  const Numbers from = column("from"), to = column("to"), fitted = column("fitted");
  const Numbers observed = column("observed"), observed_error = column("observed_error");
  const Numbers model = column("model"), model_error = column("model_error");
  const Numbers residual = column("residual");
  for (std::size_t i = 0; i < names.size(); ++i) {
    data_.push_back({names[i], from[i], to[i], fitted[i] > 0, observed[i], observed_error[i],
                     model[i], model_error[i], residual[i]});
  }
  quantities_ = results::distinct(names);
  for (const auto& name : quantities_) {
    if (name == "live" || name == "dead" || name == "total") target_ = Target::histogram;
    if (name.starts_with("observed_")) target_ = Target::figures;
  }
  if (target_ != Target::figures) std::ranges::stable_sort(data_, {}, &Datum::from);
}

Texts Residuals::quantities(bool fitted) const {
  Texts found;
  for (const auto& quantity : quantities_) {
    // The uncited papers count as `total` also in a fit to the live and the dead.
    const bool used = std::ranges::any_of(data_, [&](const Datum& datum) {
      return datum.quantity == quantity && datum.fitted && datum.to > 0;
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

double Residuals::position(const Datum& datum) const {
  if (target_ == Target::histogram) return std::sqrt((datum.from + 1) * (datum.to + 1));
  if (target_ == Target::curve) return datum.from;
  return static_cast<double>(std::ranges::find(quantities_, datum.quantity) - quantities_.begin());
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
  for (const auto& datum : data_) {
    if (datum.quantity != quantity) continue;
    const double width = datum.to - datum.from + 1;
    (datum.fitted ? fitted : unfitted)
        .add(position(datum), datum.observed / width, datum.observed_error / width);
    if (std::isnan(datum.model)) continue;
    model.add(position(datum), datum.model / width, datum.model_error / width);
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
    for (const auto& datum : data_) {
      if (datum.quantity == quantity && datum.fitted) add(series, datum);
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
  return over_fitted(frame, [&](Series& series, const Datum& datum) {
    const double ratio = datum.observed / datum.model;
    const double noise = std::isnan(datum.model_error) ? 0 : ratio * datum.model_error;
    series.add(position(datum), ratio, std::hypot(datum.observed_error, noise) / datum.model);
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
  return over_fitted(frame, [&](Series& series, const Datum& datum) {
    series.add(position(datum), datum.residual);
  });
}

Figure Residuals::live_to_dead() const {
  Series data{"data", Mark::points, black};
  Series model{"model", Mark::line};
  for (const auto& live : data_) {
    if (live.quantity != "live") continue;
    const auto dead = std::ranges::find_if(data_, [&](const Datum& datum) {
      return datum.quantity == "dead" && datum.from == live.from;
    });
    if (dead == data_.end() || dead->observed <= 0 || live.observed <= 0) continue;
    const double ratio = live.observed / dead->observed;
    data.add(position(live), ratio,
             ratio * std::hypot(live.observed_error / live.observed,
                                dead->observed_error / dead->observed));
    model.add(position(live), live.model / dead->model);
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
  for (const auto& datum : data_) {
    grid.push_back({datum.quantity, rounded(datum.observed), rounded(datum.model),
                    percent(datum.model / datum.observed - 1)});
  }
  return grid;
}

}  // namespace netfit::report
