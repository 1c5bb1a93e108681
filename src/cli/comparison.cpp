#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/findings.hpp"
#include "report/text.hpp"

namespace netfit::cli {
namespace {

using results::FitResult;

/// Fits of the same numbers under the same loss, best first.
void add_ranked_lines(std::vector<FitResult> fits, Lines& lines) {
  std::ranges::sort(fits, {},
                    [](const FitResult& fit) { return std::pair(fit.merit(), fit.study); });
  const auto criterion = [](double value) {
    return std::isnan(value) ? "-" : fmt::format("{:.1f}", value);
  };
  for (const FitResult& fit : fits) {
    std::string unfitted;
    for (const auto& [quantity, rms] : fit.unfitted)
      unfitted += (unfitted.empty() ? "" : ", ") + quantity + ' ' + report::percent(rms);
    lines.push_back({fit.study, fit.model, fit.status, format_number(fit.free_parameters),
                     format_number(fit.data_points), fit.loss,
                     fmt::format("{:.6g}", fit.sum_of_squares),
                     report::percent(fit.rms_fractional_error), criterion(fit.aic),
                     criterion(fit.bic), unfitted});
  }
}

}  // namespace

std::string comparison_text(const std::vector<runner::Finding>& findings) {
  std::map<std::string, std::map<std::string, std::vector<FitResult>>> by_target;
  for (const auto& finding : findings) {
    if (const auto* fit = std::get_if<FitResult>(&finding.result))
      by_target[fit->target_id][fit->comparison_id].push_back(*fit);
  }
  std::string text;
  for (const auto& [id, groups] : by_target) {
    const auto& first = groups.begin()->second;
    if (groups.size() == 1 && first.size() == 1) continue;
    Lines lines{{"study", "model", "status", "free", "points", "loss", "sum of squares",
                 "rms error", "AIC", "BIC", "not fitted"}};
    for (const auto& group : groups) {
      if (lines.size() > 1) lines.emplace_back();
      add_ranked_lines(group.second, lines);
    }
    text += "\nFits to " + first.front().target + ", best first:\n" + aligned(lines);
    if (groups.size() > 1) {
      text += "  The groups fit different numbers or losses, so compare only within one.\n";
    }
  }
  return text;
}

}  // namespace netfit::cli
