// Writes a study as a study file with its defaults filled in.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "study/document.hpp"
#include "study/names.hpp"
#include "study/study.hpp"

namespace netfit::study {
namespace {

using Lines = std::vector<std::string>;

template <class Value>
void put(Lines& lines, std::string_view key, const Value& value) {
  lines.push_back(fmt::format("{}: {}", key, value));
}

template <class Items>
std::string flow_list(const Items& items) {
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string flow_map(const Lines& members) {
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

std::string observable_list(const std::vector<graph::Observable>& observables) {
  Lines names;
  for (const auto observable : observables) names.emplace_back(graph::name_of(observable));
  return flow_list(names);
}

std::string written_axis(const Axis& axis) {
  if (axis.values.size() == 1) return fmt::format("{}", axis.values.front());
  if (!axis.range) return flow_list(axis.values);
  Lines range;
  put(range, "from", axis.range->from);
  put(range, "to", axis.range->to);
  if (axis.range->points > 0) put(range, "points", axis.range->points);
  if (axis.range->log) put(range, "scale", "log");
  return flow_map(range);
}

std::string written_sweep(const SweepSettings& settings) {
  Lines sweep;
  put(sweep, "design", spelled(settings.design, design_names));
  if (settings.points > 0) put(sweep, "points", settings.points);
  if (settings.design == Design::list) put(sweep, "file", yaml_scalar(settings.file));
  return flow_map(sweep);
}

Lines target_contents(const Study& study) {
  Lines target;
  if (const auto* figures = std::get_if<data::Figures>(&study.objective->target)) {
    put(target, "observed_live_fraction", figures->observed_live_fraction);
    put(target, "observed_mean_live", figures->observed_mean_live);
    put(target, "observed_mean_dead", figures->observed_mean_dead);
    return target;
  }
  put(target, "file", yaml_scalar(study.target_file));
  Lines columns;
  for (const auto& column : study.target_columns) columns.push_back(yaml_scalar(column));
  if (!columns.empty()) put(target, "columns", flow_list(columns));
  return target;
}

std::string written_target(const Study& study) {
  const loss::Objective& objective = *study.objective;
  Lines target = target_contents(study);
  if (objective.kind) put(target, "loss", spelled(*objective.kind, loss_names));
  if (objective.from) put(target, "from", *objective.from);
  if (objective.to) put(target, "to", *objective.to);
  if (objective.papers) put(target, "papers", *objective.papers);
  if (objective.population) {
    put(target, "population", spelled(*objective.population, population_names));
  }
  if (objective.bins_per_decade != loss::Objective{}.bins_per_decade) {
    put(target, "bins_per_decade", objective.bins_per_decade);
  }
  if (std::holds_alternative<data::Curve>(objective.target)) {
    put(target, "observables", observable_list(objective.fitted));
    put(target, "weighted", objective.weighted);
  }
  return flow_map(target);
}

std::string written_fit(const FitSettings& settings, const models::Model& model) {
  Lines fit;
  put(fit, "algorithm", spelled(settings.algorithm, algorithm_names));
  if (settings.scan) put(fit, "scan", *settings.scan);
  if (settings.starts) put(fit, "starts", *settings.starts);
  if (settings.budget) put(fit, "budget", *settings.budget);
  put(fit, "effort", settings.effort);
  put(fit, "sum_rule", settings.sum_rule);
  put(fit, "bootstrap", settings.bootstrap);
  put(fit, "profiles", settings.profiles);
  Lines starts;
  for (const auto& values : settings.start) {
    Lines start;
    for (std::size_t i = 0; i < values.size(); ++i) put(start, model.parameters[i].name, values[i]);
    starts.push_back(flow_map(start));
  }
  if (!starts.empty()) put(fit, "start", flow_list(starts));
  return flow_map(fit);
}

}  // namespace

store::Manifest to_manifest(const Study& study) {
  Lines lines;
  put(lines, "name", yaml_scalar(study.name));
  put(lines, "model", study.model->name);
  put(lines, "model_version", study.model->version);
  lines.emplace_back("parameters:");
  for (std::size_t i = 0; i < study.axes.size(); ++i) {
    if (study.sweep.design == Design::list && study.sweep.in_file[i]) continue;
    put(lines, "  " + study.model->parameters[i].name, written_axis(study.axes[i]));
  }
  if (!study.fit) put(lines, "sweep", written_sweep(study.sweep));
  if (!study.sizes.empty()) put(lines, "sizes", flow_list(study.sizes));
  if (!study.replicates.empty()) put(lines, "replicates", flow_list(study.replicates));
  if (!study.observe.empty()) put(lines, "observe", observable_list(study.observe));
  if (study.objective) put(lines, "target", written_target(study));
  if (study.fit) put(lines, "fit", written_fit(*study.fit, *study.model));
  put(lines, "seed", study.seed);
  put(lines, "max_edges", study.max_edges);
  return {fmt::format("{}\n", fmt::join(lines, "\n")), study.attachments};
}

}  // namespace netfit::study
