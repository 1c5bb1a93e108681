#include "cli/sensitivity_text.hpp"

#include <fmt/core.h>

#include <cmath>

#include "results/run.hpp"

namespace netfit::cli {
namespace {

std::string quantity_label(const results::Record& row) {
  const std::string& quantity = row.text("quantity");
  return std::isnan(row["n"]) ? quantity : quantity + " at " + format_number(row["n"]);
}

}  // namespace

std::string sensitivity_text(const std::filesystem::path& folder) {
  const results::Records all = results::Run(folder).records("sensitivity");
  if (all.empty()) return "";
  const std::size_t factors = distinct(all, "name").size();
  std::string text = "  total Sobol indices (the table sensitivity has all):\n", warnings;
  for (const std::string& quantity : distinct(all, "quantity")) {
    const results::Records rows = where(all, "quantity", quantity);
    const auto biased = std::ranges::find_if(rows, [](const results::Record& row) {
      return row.text("problem").find("no finite value") != std::string::npos;
    });
    if (biased != rows.end()) {
      warnings +=
          fmt::format("  Warning: {}: {}.\n", quantity_label(*biased), biased->text("problem"));
    }
    if (std::isnan(rows.back()["total"])) continue;
    text += "    " + quantity_label(rows.back());
    for (char mark = ':'; const results::Record& row : std::span(rows).last(factors)) {
      text += fmt::format("{} {} {:.2f} ± {:.2f}", mark, row.text("name"), row["total"],
                          row["total_high"] - row["total"]);
      mark = ',';
    }
    text += '\n';
  }
  return text + warnings;
}

}  // namespace netfit::cli
