#pragma once

#include <string>
#include <vector>

#include "report/page.hpp"
#include "report/views.hpp"
#include "results/run.hpp"

namespace netfit::report {

/// What a second pass over a sweep's summary keeps. Its memory does not grow with the sweep.
struct Digest {
  /// Each for the quantities that fit on a page, the most telling first.
  std::vector<Figure> leader, growth, curves, heat_maps;
  Grid rows;  ///< those of lowest loss, or else the first
  std::size_t troubled_points = 0;
  Texts problems;  ///< the first few
};

Digest digest_of(const results::Run& run, const Survey& survey);

}  // namespace netfit::report
