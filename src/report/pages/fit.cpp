#include <fmt/core.h>

#include <cmath>

#include "models/model.hpp"
#include "report/figures/residuals.hpp"
#include "report/pages/pages.hpp"
#include "report/text.hpp"

namespace netfit::report {
namespace {

std::string meaning_of(const std::string& model_name, const std::string& parameter_name) {
  for (const auto& model : models::catalogue()) {
    for (const auto& parameter : model->parameters) {
      if (model->name == model_name && parameter.name == parameter_name) return parameter.meaning;
    }
  }
  return "";
}

Grid parameter_grid(const results::Run& run) {
  Grid grid{{"Parameter", "Value", "95% interval", "Role", "Meaning", ""}};
  for (const auto& row : run.records("parameters")) {
    const bool known = !std::isnan(row["low"]) || !std::isnan(row["high"]);
    if (!row.text("note").empty()) grid.front().back() = "Note";
    grid.push_back({row.text("name"), rounded(row["value"]),
                    known ? rounded(row["low"]) + " to " + rounded(row["high"]) : "",
                    row.text("role"), meaning_of(run.model, row.text("name")), row.text("note")});
  }
  return grid;
}

Facts facts_of(const results::FitResult& fit) {
  Facts facts{{"Status", fit.status}};
  const auto add = [&](const std::string& name, double value, std::string (*format)(double)) {
    if (!std::isnan(value)) facts.emplace_back(name, format(value));
  };
  add(fit.loss == "log" ? "rms error" : "rms fractional error", fit.rms_error(), percent);
  add("Simulation noise", fit.simulation_noise, percent);
  add(fmt::format("Sum of squares ({})", fit.loss), fit.sum_of_squares, rounded);
  add("Numbers fitted", fit.data_points, rounded);
  add("Free parameters", fit.free_parameters, rounded);
  add("Papers", fit.papers, rounded);
  add("AIC", fit.aic, rounded);
  add("BIC", fit.bic, rounded);
  return facts;
}

Section fitted_section(const Residuals& residuals, const results::FitResult& fit) {
  Section section{"Data and model"};
  if (residuals.target() == Residuals::Target::figures) {
    section.grids = {residuals.grid()};
    section.figures = {residuals.ratios()};
    return section;
  }
  for (const auto& quantity : residuals.quantities(true)) {
    section.figures.push_back(residuals.comparison(quantity));
  }
  // Empty and nearly empty bins would swamp a histogram's ratios; its residuals weigh them.
  const bool curve = residuals.target() == Residuals::Target::curve;
  section.figures.push_back(residuals.residuals(fit.loss));
  if (curve) section.figures.push_back(residuals.ratios());
  return section;
}

Section unfitted_section(const Residuals& residuals, const results::FitResult& fit) {
  Section section{"What was not fitted"};
  if (residuals.target() == Residuals::Target::figures) return section;
  for (const auto& quantity : residuals.quantities(false)) {
    section.figures.push_back(residuals.comparison(quantity));
  }
  if (section.figures.empty()) return section;
  section.figures.push_back(residuals.live_to_dead());
  section.paragraphs = {"The search did not try to match these, so they test the model."};
  Grid& grid = section.grids.emplace_back(Grid{{"Quantity", "rms fractional error"}});
  for (const auto& [quantity, rms] : fit.unfitted) {
    grid.push_back({capitalised(label_of(quantity)), percent(rms)});
  }
  return section;
}

}  // namespace

Page fit_page(const results::Run& run) {
  const results::FitResult& fit = *run.fit;
  const Residuals residuals(run.records("residuals"));
  const std::string target = run.target == "figures" ? "three summary figures" : run.target;
  return {.title = run.name,
          .subtitle = fmt::format("Fit of {} to {}", run.model, target),
          .verdict = capitalised(fit.verdict.empty() ? fit.status : fit.verdict),
          .troubled = fit.status != "converged",
          .facts = facts_of(fit),
          .sections = {{.heading = "Parameters",
                        .grids = {parameter_grid(run)},
                        .warnings = fit.warnings,
                        .notes = fit.notes},
                       fitted_section(residuals, fit),
                       unfitted_section(residuals, fit),
                       uncertainty_section(run),
                       search_section(run)}};
}

}  // namespace netfit::report
