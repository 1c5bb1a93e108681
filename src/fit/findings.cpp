// Finished fits, read back from fit.yaml and set out for the terminal.

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "fit/fit.hpp"
#include "fit/fit_file.hpp"

namespace netfit::fit {
namespace {

using Lines = std::vector<std::vector<std::string>>;

std::string aligned(const Lines& lines) {
  std::vector<std::size_t> widths;
  for (const auto& line : lines) {
    widths.resize(std::max(widths.size(), line.size()));
    for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
  }
  std::string text;
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i)
      text += fmt::format("  {:{}}", line[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string digits(const YAML::Node& number, int count) {
  return fmt::format("{:.{}g}", number.as<double>(), count);
}

std::string percent(const YAML::Node& number) {
  const double value = 100 * number.as<double>();
  return fmt::format("{:.{}f}%", value, value < 10 ? 2 : 0);
}

std::string unfitted_errors(const YAML::Node& fit) {
  std::string text;
  for (const auto& entry : fit["unfitted"]) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", entry.first.Scalar(),
                        percent(entry.second));
  }
  return text;
}

std::string parameter_lines(const YAML::Node& fit) {
  Lines lines;
  for (const auto& entry : fit["parameters"]) {
    const std::string& name = entry.first.Scalar();
    auto& line = lines.emplace_back(1, name + " = " + digits(entry.second, 4));
    const YAML::Node interval = fit["intervals"][name];
    line.push_back(interval ? "95%: " + digits(interval[0], 4) + " to " + digits(interval[1], 4)
                            : "");
    if (!fit["bootstrap_intervals"]) continue;
    if (const YAML::Node resampled = fit["bootstrap_intervals"][name]) {
      line.push_back("bootstrap: " + digits(resampled[0], 4) + " to " + digits(resampled[1], 4));
    }
  }
  return aligned(lines);
}

std::string findings_of(const YAML::Node& fit) {
  std::string text =
      fmt::format("{}: {} against {}\n  {}\n", fit["study"].Scalar(), fit["model"].Scalar(),
                  fit["target"].Scalar(), fit["verdict"].Scalar());
  if (fit["parameters"].size() == 0) return text;
  text += parameter_lines(fit);
  text += fmt::format("  sum of squares {} ({} loss, {} points), rms fractional error {}",
                      digits(fit["sum_of_squares"], 6), fit["loss"].Scalar(),
                      fit["data_points"].Scalar(), percent(fit["rms_fractional_error"]));
  if (fit["simulation_noise"]) {
    text += fmt::format("\n  rms residual {}, of which simulation noise {}", digits(fit["rms"], 3),
                        digits(fit["simulation_noise"], 2));
  }
  text += '\n';
  if (fit["unfitted"].size() > 0) text += "  not fitted, rms error: " + unfitted_errors(fit) + '\n';
  for (const auto& warning : fit["warnings"]) text += "  Warning: " + warning.Scalar() + '\n';
  for (const auto& note : fit["notes"]) text += "  " + note.Scalar() + '\n';
  return text;
}

/// Fits of the same numbers under the same loss, best first.
Lines ranked_lines(const std::vector<YAML::Node>& fits) {
  const char* criterion = fits.front()["aic"] ? "aic" : "sum_of_squares";
  // Assigning a YAML::Node changes its document, so sort positions instead.
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t i = 0; i < fits.size(); ++i) {
    order.emplace_back(std::fmin(fits[i][criterion].as<double>(), infinity), i);
  }
  std::sort(order.begin(), order.end());
  Lines lines;
  for (const auto& place : order) {
    const YAML::Node& fit = fits[place.second];
    const auto criterion_text = [&](const char* key) {
      return fit[key] ? fmt::format("{:.1f}", fit[key].as<double>()) : "-";
    };
    lines.push_back({fit["study"].Scalar(), fit["model"].Scalar(), fit["status"].Scalar(),
                     fit["free_parameters"].Scalar(), fit["data_points"].Scalar(),
                     fit["loss"].Scalar(), digits(fit["sum_of_squares"], 6),
                     percent(fit["rms_fractional_error"]), criterion_text("aic"),
                     criterion_text("bic"), unfitted_errors(fit)});
  }
  return lines;
}

}  // namespace

std::string findings_in(const std::string& fit_file) { return findings_of(YAML::Load(fit_file)); }

std::string stored_findings(const std::filesystem::path& folder) {
  return findings_of(YAML::LoadFile(folder / fit_file_name));
}

std::string compare(const std::vector<std::filesystem::path>& folders) {
  std::map<std::string, std::map<std::string, std::vector<YAML::Node>>> by_target;
  for (const auto& folder : folders) {
    if (!std::filesystem::exists(folder / fit_file_name)) continue;
    const YAML::Node fit = YAML::LoadFile(folder / fit_file_name);
    by_target[fit["target_id"].Scalar()][fit["comparison_id"].Scalar()].push_back(fit);
  }
  std::string text;
  for (const auto& target : by_target) {
    const auto& groups = target.second;
    const auto& first = groups.begin()->second;
    if (groups.size() == 1 && first.size() == 1) continue;
    Lines lines{{"study", "model", "status", "free", "points", "loss", "sum of squares",
                 "rms error", "AIC", "BIC", "not fitted"}};
    for (const auto& group : groups) {
      if (lines.size() > 1) lines.emplace_back();
      for (auto& line : ranked_lines(group.second)) lines.push_back(std::move(line));
    }
    text += "Fits to " + first.front()["target"].Scalar() + ", best first:\n" + aligned(lines);
    if (groups.size() > 1) {
      text += "  The groups fit different numbers or losses, so compare only within one.\n";
    }
  }
  return text;
}

}  // namespace netfit::fit
