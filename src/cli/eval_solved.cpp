#include <numeric>

#include "cli/eval.hpp"
#include "core/numbers.hpp"
#include "models/citations.hpp"
#include "models/rates.hpp"
#include "models/two_power_law.hpp"
#include "sweep/columns.hpp"

namespace netfit::cli::modelling {
namespace {

Table figures_of(const Evaluation& evaluation, const models::Rates& rates) {
  Table table;
  if (evaluation.moments) {
    const auto values = solve_moments(*evaluation.point.model, evaluation.point.values).values();
    for (std::size_t i = 0; i < values.size(); ++i) {
      table.add_number(models::Moments::names[i], values[i]);
    }
  }
  if (evaluation.roots) {
    const auto [k1, k2] = models::roots_of(rates);
    table.add_number("k1", k1.real());
    table.add_number("k1_imaginary", k1.imag());
    table.add_number("k2", k2.real());
    table.add_number("k2_imaginary", k2.imag());
  }
  if (evaluation.two_power_law) {
    const models::TwoPowerLaw law(rates);
    table.add_number("attachment_exponent", law.attachment_exponent);
    table.add_number("death_exponent", law.death_exponent);
    table.add_number("tail_exponent", 1 + 1 / rates.slope);
    table.add_number("log_constant", law.log_constant);
  }
  return table;
}

}  // namespace

void write_solved(const Evaluation& evaluation, const TableSink& sink) {
  const Point& point = evaluation.point;
  const models::Rates rates = point.model->rules.rates(point.values);
  if (!evaluation.k_max) return sink(figures_of(evaluation, rates));

  Counts bounds(*evaluation.k_max + 2);
  std::iota(bounds.begin(), bounds.end(), 0);
  models::BinnedPapers papers;
  solve_bins(*point.model, point.values, bounds, papers);

  Table columns{{{"k", Counts{}}, {"live", Numbers{}}, {"dead", Numbers{}}}};
  if (evaluation.ratio) columns.columns.push_back({"ratio", Numbers{}});
  std::optional<models::TwoPowerLaw> law;
  if (evaluation.two_power_law) {
    law.emplace(rates);
    columns.columns.push_back({"two_power_law", Numbers{}});
  }
  sweep::RowWriter table(std::move(columns), sink);
  for (std::size_t row = 0; row < papers.live.size(); ++row) {
    const auto k = static_cast<double>(row);
    table.add(std::array{k, papers.live[row], papers.dead[row]});
    // From the rate, since far in the tail both shares can be too small for a number.
    if (evaluation.ratio) table.add(1 / death_rate(rates, k));
    if (law) table.add(law->live(k));
  }
  table.finish();
}

}  // namespace netfit::cli::modelling
