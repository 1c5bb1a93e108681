#include "methods/sensitivity/sensitivity.hpp"

#include <fmt/core.h>

#include <boost/math/distributions/students_t.hpp>

#include "core/statistics.hpp"
#include "methods/sensitivity/variance_shares.hpp"
#include "methods/sweep/points.hpp"

namespace netfit::methods {
namespace {

/// Where more of the points than this have no value, the rest are no fair sample of the ranges.
constexpr double most_lacking_share = 0.05;
constexpr std::size_t noise_redraws = 64;

bool has_value(const Response& response) {
  return std::isfinite(response.value) && std::isfinite(response.value_variance);
}

/// A design of lists alone comes back to the same few points and so to the same replicates, whose
/// noise then does not average out over the base points.
bool repeats_its_noise(const study::Study& study) {
  for (std::size_t i = 0; i < study.axes.size(); ++i) {
    if (study.axes[i].range && !study.model->parameters[i].whole) return false;
  }
  return study.model->random;
}

/// Moves a response and its variances by as much as other replicates would.
void redraw(Response& response, Random random) {
  response.value += std::sqrt(response.value_variance) * random.normal();
  const double freedom = std::fmax(response.noise / response.value_variance - 1, 1);
  const double factor = 1 + std::sqrt(2 / freedom) * random.normal();
  response.value_variance *= factor;
  response.noise *= factor;
}

class QuantityIndices {
 public:
  QuantityIndices(const study::Study& study, std::size_t factors)
      : study_(study),
        shares_(factors),
        redrawn_(repeats_its_noise(study) ? noise_redraws : 0, shares_) {}

  void add(std::span<const Numbers> points, std::span<const Response> responses) {
    const auto finite = static_cast<std::size_t>(std::ranges::count_if(responses, has_value));
    visited_ += static_cast<double>(points.size());
    lacking_ += static_cast<double>(points.size() - finite);
    if (finite < points.size()) return;
    shares_.add(points, responses);
    for (std::size_t draw = 0; draw < redrawn_.size(); ++draw) {
      std::vector<Response> moved(responses.begin(), responses.end());
      for (std::size_t i = 0; i < moved.size(); ++i) {
        redraw(moved[i], point_stream(~study_.seed, points[i], draw));
      }
      redrawn_[draw].add(points, moved);
    }
  }

  void add_rows(Table& table, const Responses::Quantity& quantity, const Points& points) const {
    const auto add_row = [&](const std::string& name, const auto& first, const auto& total) {
      table.add_text("quantity", quantity.name);
      table.add_number("n", quantity.at);
      table.add_text("name", name);
      add_index(table, "first", first);
      add_index(table, "total", total);
      table.add_count("points", std::llround(shares_.base_points()));
      table.add_text("problem", problem(static_cast<double>(points.size())));
    };
    for (std::size_t i = 0; i < points.filled().size(); ++i) {
      add_row(
          study_.model->parameters[points.filled()[i]].name,
          [&](const VarianceShares& shares) { return shares.first(i); },
          [&](const VarianceShares& shares) { return shares.total(i); });
    }
    const auto noise = [](const VarianceShares& shares) { return shares.noise(); };
    if (study_.model->random) add_row("noise", noise, noise);
  }

 private:
  bool too_few() const {
    return shares_.base_points() < 2 || lacking_ > most_lacking_share * visited_;
  }

  void add_index(Table& table, const std::string& column, const auto& share_of) const {
    double value = not_a_number, margin = not_a_number;
    if (!too_few() && shares_.varies()) {
      Tally redrawn;
      for (const VarianceShares& shares : redrawn_) redrawn.add(share_of(shares).value);
      const double repeated = redrawn_.empty() ? 0 : redrawn.sd() * redrawn.sd();
      value = share_of(shares_).value;
      margin = quantile(boost::math::students_t(shares_.base_points() - 1), 0.975) *
               std::sqrt(share_of(shares_).variance + repeated);
    }
    table.add_number(column, value);
    table.add_number(column + "_low", value - margin);
    table.add_number(column + "_high", value + margin);
  }

  std::string problem(double all_points) const {
    if (lacking_ > 0) {
      return fmt::format("{:.3g}% of the points have no finite value, so {}; narrow the ranges",
                         100 * lacking_ / visited_,
                         too_few() ? "there are no indices" : "the indices may be biased");
    }
    if (visited_ < all_points) return "the run is unfinished";
    return shares_.varies() ? "" : "it does not vary";
  }

  const study::Study& study_;
  VarianceShares shares_;
  std::vector<VarianceShares> redrawn_;  ///< each with other noise added, if the noise repeats
  double visited_ = 0, lacking_ = 0;     ///< points
};

}  // namespace

Table sensitivity_table(const study::Study& study, const Responses& responses) {
  const Points design(study);
  const std::size_t members = design.filled().size() + 2, quantities = responses.quantities.size();
  std::vector indices(quantities, QuantityIndices(study, design.filled().size()));
  std::vector points(members, Numbers(study.axes.size()));
  std::vector found(members, std::vector<Response>(quantities));
  std::vector<Response> of_quantity(members);
  for (std::uint64_t first = 0; first < design.size(); first += members) {
    bool computed = true;
    for (std::size_t i = 0; i < members && computed; ++i) {
      design.at(first + i, points[i]);
      computed = responses.read(points[i], found[i]);
    }
    for (std::size_t quantity = 0; quantity < quantities && computed; ++quantity) {
      for (std::size_t i = 0; i < members; ++i) of_quantity[i] = found[i][quantity];
      indices[quantity].add(points, of_quantity);
    }
  }
  Table table;
  for (std::size_t i = 0; i < quantities; ++i) {
    indices[i].add_rows(table, responses.quantities[i], design);
  }
  return table;
}

}  // namespace netfit::methods
