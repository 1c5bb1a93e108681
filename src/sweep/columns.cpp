#include "sweep/columns.hpp"

#include <algorithm>

#include "models/citations.hpp"
#include "study/identity.hpp"

namespace netfit::sweep {

Table parameter_columns(const models::Model& model) {
  Table table;
  for (const auto& parameter : model.parameters) {
    table.columns.push_back({parameter.name, Numbers{}});
    if (parameter.whole) table.columns.back().cells = Counts{};
  }
  return table;
}

void add_parameters(Table& table, const models::Model& model, models::Values values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto& parameter = model.parameters[i];
    if (parameter.whole) {
      table.add_count(parameter.name, static_cast<std::int64_t>(values[i]));
    } else {
      table.add_number(parameter.name, values[i]);
    }
  }
}

bool counts_unreachable(const models::Model& model, std::span<const graph::Observable> observed) {
  return model.stochastic && std::ranges::count(observed, graph::Observable::aspl) > 0;
}

std::vector<std::string> measured_names(const study::Study& study) {
  if (study.model->family == models::Family::citations) {
    return {models::Moments::names.begin(), models::Moments::names.end()};
  }
  std::vector<std::string> names;
  for (const auto observable : study.observe) {
    if (observable != graph::Observable::degrees) names.emplace_back(graph::name_of(observable));
  }
  if (counts_unreachable(*study.model, study.observe)) names.emplace_back(unreachable_name);
  return names;
}

Table summary_columns(const study::Study& study) {
  Table table = parameter_columns(*study.model);
  auto& columns = table.columns;
  const bool grown = !study.sizes.empty();
  if (grown) columns.insert(columns.end(), {{"n", Counts{}}, {"replicates", Counts{}}});
  for (const auto& name : measured_names(study)) {
    columns.push_back({name, Numbers{}});
    if (!grown || name == unreachable_name) continue;
    columns.insert(columns.end(), {{name + "_sd", Numbers{}}, {name + "_sem", Numbers{}}});
  }
  if (study.objective) columns.insert(columns.end(), {{"loss", Numbers{}}, {"rms", Numbers{}}});
  columns.push_back({"problem", Texts{}});
  return table;
}

std::map<std::string, std::string> results_attributes(const study::Study& study) {
  std::string parameters;
  for (const auto& parameter : study.model->parameters) {
    parameters += (parameters.empty() ? "" : ",") + parameter.name;
  }
  std::map<std::string, std::string> attributes{{"name", study.name},
                                                {"kind", study.fit ? "fit" : "sweep"},
                                                {"model", study.model->name},
                                                {"study", study::to_manifest(study).study},
                                                {"parameters", parameters}};
  if (study.objective) {
    attributes["target"] = study::target_name(study);
    attributes["target_id"] = study::target_id(study.objective->target);
  }
  return attributes;
}

void RowWriter::finish() {
  if (rows_ == 0 || rows_ % rows_per_chunk != 0) flush();
}

void RowWriter::flush() {
  sink_(chunk_);
  for (auto& column : chunk_.columns) std::visit([](auto& cells) { cells.clear(); }, column.cells);
}

}  // namespace netfit::sweep
