#include "methods/columns.hpp"

namespace netfit::methods {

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

void add_variable_column(Table& table, const models::Model& model) {
  if (!model.over.empty()) table.columns.push_back({model.over, Numbers{}});
  if (model.has_sizes()) table.columns.back().cells = Counts{};
}

models::Outputs numbers_among(models::Outputs outputs) {
  std::erase_if(outputs, [](const models::Output* output) { return output->is_histogram(); });
  return outputs;
}

models::Probe summary_probe(const problem::Problem& problem, const Numbers& at,
                            const models::Outputs& observe) {
  models::Probe probe{at, numbers_among(problem.model->shown(observe))};
  probe.measuring.sources = problem.estimate;
  for (const problem::Target& target : problem.targets) {
    probe.bounds = target.bounds;
    for (const models::Output* output : target.probe(at, true).outputs) {
      if (!probe.has(output)) probe.outputs.push_back(output);
    }
  }
  return probe;
}

void add_mean_columns(Table& table, const models::Outputs& outputs, bool spread) {
  for (const models::Output* output : outputs) {
    table.columns.push_back({output->name, Numbers{}});
    if (!spread || output->use == models::Output::Use::along) continue;
    for (const char* suffix : {"_sd", "_sem"})
      table.columns.push_back({output->name + suffix, Numbers{}});
  }
}

void add_means(RowWriter& row, const models::Outputs& outputs, std::span<const Tally> cells) {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Tally cell = i < cells.size() ? cells[i] : Tally{};
    row.add(cell.mean());
    if (outputs[i]->use != models::Output::Use::along) row.add(std::array{cell.sd(), cell.sem()});
  }
}

Table summary_columns(const problem::Problem& problem, const models::Outputs& numbers) {
  const models::Model& model = *problem.model;
  Table table = parameter_columns(model);
  auto& columns = table.columns;
  add_variable_column(table, model);
  if (!gives_one_row(model)) columns.push_back({"replicates", Counts{}});
  add_mean_columns(table, numbers, !gives_one_row(model));
  if (!problem.targets.empty())
    columns.insert(columns.end(), {{"loss", Numbers{}}, {"rms", Numbers{}}});
  columns.push_back({"problem", Texts{}});
  return table;
}

void add_datum(Table& table, const problem::Target& target, std::size_t datum) {
  table.add_text("quantity", target.block_of(datum).quantity);
  const bool whole = !std::holds_alternative<data::Observations>(target.settings.contents);
  for (const auto& [name, end] :
       {std::pair("from", target.data[datum].from), {"to", target.data[datum].to}}) {
    whole ? table.add_count(name, std::llround(end)) : table.add_number(name, end);
  }
}

}  // namespace netfit::methods
