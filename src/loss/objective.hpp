#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/target.hpp"
#include "graph/observables.hpp"

namespace netfit::loss {

enum class Kind { poisson, log, relative };
enum class Population { live, dead, both, total };

/// A target, and how a model is compared with it.
struct Objective {
  data::Target target;
  /// By default `poisson` for a histogram, and `log` for a curve or the three figures.
  std::optional<Kind> kind;
  /// The range of k or of N that is fitted, ends included.
  std::optional<std::int64_t> from, to;

  // Histograms only.
  std::optional<Population> population;
  std::optional<double> papers;  ///< the number of all papers; also gives figures their errors
  int bins_per_decade = 5;

  // Curves only.
  std::vector<graph::Observable> fitted{graph::Observable::aspl};
  bool weighted = false;  ///< divide each residual by the target's relative error
};

/// Throws InputError, with the remedy but no place, if the settings do not suit the target.
void validate(const Objective& objective);

std::string name_of(Kind kind);

/// NaN or infinite where a model is undefined.
struct Score {
  double loss = 0;              ///< the sum of squared residuals
  double rms = 0;               ///< of the residuals
  double fractional_error = 0;  ///< the rms of model / observed - 1, without the empty bins
};

}  // namespace netfit::loss
