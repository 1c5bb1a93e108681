// A fit's emulators span its intervals. Where the posterior reaches further, more is simulated.
#pragma once

#include "methods/posterior/setting.hpp"

namespace netfit::methods {

inline constexpr double most_extrapolated_share = 0.1;

/// Of these draws, the share that lie where their emulator is not trusted.
double extrapolated_share(const TargetSetting& setting, const std::vector<Numbers>& points);
/// Simulates the region of the draws, for each combination that has enough of them.
void simulate_around(evaluate::Evaluator& evaluator, TargetSetting& setting,
                     const std::vector<Numbers>& points);

}  // namespace netfit::methods
