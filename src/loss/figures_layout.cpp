#include "core/error.hpp"
#include "core/numbers.hpp"
#include "loss/layouts.hpp"

namespace netfit::loss {

Layout lay_out(const data::Figures& figures, const Objective& objective) {
  if (objective.population || objective.from || objective.to || objective.weighted) {
    throw InputError("three figures take no population, range or weights; leave those out");
  }
  const double live = figures.observed_live_fraction;
  const bool possible =
      live > 0 && live < 1 && figures.observed_mean_live > 0 && figures.observed_mean_dead > 0;
  if (!possible) {
    throw InputError(
        "observed_live_fraction must lie between 0 and 1 (write 27% as 0.27), and the means "
        "must be above 0");
  }
  Layout layout;
  layout.papers = objective.papers.value_or(0);
  layout.mean_citations =
      live * figures.observed_mean_live + (1 - live) * figures.observed_mean_dead;
  layout.data = {{"observed_live_fraction", 0, 0, live, not_a_number, 1, true},
                 {"observed_mean_live", 0, 0, figures.observed_mean_live, not_a_number, 1, true},
                 {"observed_mean_dead", 0, 0, figures.observed_mean_dead, not_a_number, 1, true}};
  return layout;
}

}  // namespace netfit::loss
