#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "report/page.hpp"
#include "results/run.hpp"

namespace netfit::report {

Page fit_page(const results::Run& run);
Page sweep_page(const results::Run& run);
Page comparison_page(std::span<const results::Run* const> runs);
/// Throws InputError with the line.
Page described_page(const std::filesystem::path& description);

/// How a fit's search went, and how well it pinned the parameters down.
Section uncertainty_section(const results::Run& run);
Section search_section(const results::Run& run);

/// What a run brings to a comparison. Figures of the same name are laid over each other; in each,
/// series of points are the target's, and any other is the run's own.
struct Contribution {
  std::vector<Figure> figures;
  Texts row;  ///< a sweep's number of points, lowest loss and leading point
};
Contribution sweep_contribution(const results::Run& run);

}  // namespace netfit::report
