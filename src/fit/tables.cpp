#include "fit/tables.hpp"

#include <algorithm>

#include "sweep/columns.hpp"

namespace netfit::fit {
namespace {

void add_point(const Problem& problem, const Vector& values, Table& table) {
  sweep::add_parameters(table, problem.model, values);
}

void add_loss(double loss, Table& table) {
  table.add_number("loss", std::isfinite(loss) ? loss : not_a_number);
}

void add_cell(const Problem& problem, const std::string& name, const Tally& cell, Table& table) {
  table.add_number(name, cell.mean());
  if (problem.sizes.empty()) return;
  table.add_number(name + "_sd", cell.sd());
  table.add_number(name + "_sem", cell.sem());
}

/// The cells of one size. Until the verdict is in, only the fitted ones are known.
void add_cells(const Problem& problem, const Evaluation& best, std::size_t size, Table& table) {
  const bool curve = problem.target == TargetKind::curve;
  const std::size_t width = curve ? best.cells.size() / problem.sizes.size() : best.cells.size();
  if (!problem.sizes.empty()) {
    table.add_count("n", problem.sizes[size]);
    table.add_count("replicates", width == 0 ? 0 : std::llround(best.cells[size * width].count));
  }
  const std::size_t columns = curve ? problem.observables.size() : models::Moments::names.size();
  for (std::size_t i = 0; i < columns; ++i) {
    const std::size_t cell = curve ? i : problem.comparison.data().size() + i;
    const auto name = curve ? graph::name_of(problem.observables[i]) : models::Moments::names[i];
    add_cell(problem, std::string(name), cell < width ? best.cells[size * width + cell] : Tally{},
             table);
  }
  if (!sweep::counts_unreachable(problem.model, problem.observables)) return;
  const bool detailed = width == problem.cells_per_size(true);
  table.add_number(sweep::unreachable_name,
                   detailed ? best.cells[problem.unreachable_cell(size)].mean() : not_a_number);
}

Table summary_table(const Problem& problem, const Outcome& outcome) {
  Evaluation best = outcome.search.verdict;
  if (best.failed()) {
    best.cells.clear();
    best.values = problem.space.values(0, Vector(problem.space.dimensions()));
    for (std::size_t i = 0; i < best.values.size(); ++i) {
      if (problem.space.role(i) != Role::fixed && !problem.model.parameters[i].whole) {
        best.values[i] = not_a_number;
      }
    }
  }
  const auto points = static_cast<double>(problem.comparison.fitted().size());
  const Status status = outcome.search.status;
  Table table;
  for (std::size_t size = 0; size < std::max<std::size_t>(1, problem.sizes.size()); ++size) {
    add_point(problem, best.values, table);
    add_cells(problem, best, size, table);
    add_loss(best.loss, table);
    table.add_number("rms", best.failed() ? not_a_number : std::sqrt(best.loss / points));
    table.add_text("problem", status == Status::converged ? "" : std::string(name_of(status)));
  }
  return table;
}

Table residuals_table(const Problem& problem, const Evaluation& best) {
  Table table;
  for (std::size_t i = 0; i < problem.comparison.data().size(); ++i) {
    const loss::Datum& datum = problem.comparison.data()[i];
    const bool known = !best.failed() && !best.predicted.empty();
    const double predicted = known ? best.predicted[i] : not_a_number;
    const double residual = problem.comparison.residual(i, predicted);
    table.add_text("quantity", datum.quantity);
    table.add_count("from", datum.from);
    table.add_count("to", datum.to);
    table.add_count("fitted", datum.fitted ? 1 : 0);
    table.add_number("observed", datum.observed);
    table.add_number("observed_error", datum.error);
    table.add_number("model", predicted);
    table.add_number("model_error", known ? best.error[i] : not_a_number);
    table.add_number("residual", std::isfinite(residual) ? residual : not_a_number);
  }
  return table;
}

Table parameters_table(const Problem& problem, const Outcome& outcome, const Diagnosis& diagnosis) {
  constexpr const char* roles[] = {"free", "listed", "fixed", "derived"};
  Table table;
  if (outcome.search.verdict.failed()) return table;
  for (std::size_t i = 0; i < problem.model.parameters.size(); ++i) {
    const auto among = [i](const auto& list) {
      return std::count(list.begin(), list.end(), i) > 0;
    };
    Interval interval{not_a_number, not_a_number};
    std::string note = among(diagnosis.on_bound) ? "on its bound" : "";
    if (const auto& uncertainty = outcome.uncertainty) {
      if (uncertainty->intervals.contains(i)) interval = uncertainty->intervals.at(i);
      if (among(uncertainty->undetermined)) {
        note += note.empty() ? "not determined" : " and not determined";
      }
    }
    table.add_text("name", problem.model.parameters[i].name);
    table.add_text("role", roles[static_cast<int>(problem.space.role(i))]);
    table.add_number("value", outcome.search.verdict.values[i]);
    table.add_number("low", interval.low);
    table.add_number("high", interval.high);
    table.add_text("note", note);
  }
  return table;
}

Table correlations_table(const Problem& problem, const Outcome& outcome) {
  Table table;
  if (!outcome.uncertainty) return table;
  const auto& parameters = outcome.uncertainty->correlated;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    for (std::size_t j = i + 1; j < parameters.size(); ++j) {
      table.add_text("first", problem.model.parameters[parameters[i]].name);
      table.add_text("second", problem.model.parameters[parameters[j]].name);
      table.add_number("correlation", outcome.uncertainty->correlations(i, j));
    }
  }
  return table;
}

Table starts_table(const Problem& problem, const Search& search) {
  Table table;
  for (std::size_t i = 0; i < search.starts.size(); ++i) {
    const Start& start = search.starts[i];
    const bool dropped = start.status == Status::unfinished && search.status != Status::unfinished;
    table.add_count("start", static_cast<std::int64_t>(i));
    add_point(problem,
              start.best.values.empty() ? problem.space.values(start.combination, start.position)
                                        : start.best.values,
              table);
    add_loss(start.best.loss, table);
    table.add_count("evaluations", static_cast<std::int64_t>(start.log.size()));
    table.add_text("status", dropped ? "overtaken" : std::string(name_of(start.status)));
  }
  return table;
}

Table evaluations_table(const Problem& problem, const Search& search) {
  Table table;
  const auto add_log = [&](std::int64_t start, const std::vector<Step>& log) {
    for (std::size_t i = 0; i < log.size(); ++i) {
      table.add_text("stage", std::string(log[i].stage));
      table.add_count("start", start);
      table.add_count("step", static_cast<std::int64_t>(i));
      add_point(problem, log[i].values, table);
      add_loss(log[i].loss, table);
    }
  };
  add_log(-1, search.scan_log);
  for (std::size_t i = 0; i < search.starts.size(); ++i) {
    add_log(static_cast<std::int64_t>(i), search.starts[i].log);
  }
  return table;
}

Table profiles_table(const Problem& problem, const Resampling& resampling) {
  Table table;
  for (const ProfilePoint& point : resampling.profiles) {
    table.add_text("parameter", problem.model.parameters[point.parameter].name);
    table.add_number("value", point.value);
    add_loss(point.loss, table);
    table.add_number("threshold", point.threshold);
  }
  return table;
}

Table bootstrap_table(const Problem& problem, const Resampling& resampling) {
  Table table;
  for (std::size_t i = 0; i < resampling.bootstrap.size(); ++i) {
    table.add_count("sample", static_cast<std::int64_t>(i));
    add_point(problem, resampling.bootstrap[i].values, table);
    add_loss(resampling.bootstrap[i].loss, table);
  }
  return table;
}

}  // namespace

std::vector<store::Outputs::NamedTable> tables_of(const Problem& problem, const Outcome& outcome,
                                                  const Diagnosis& diagnosis) {
  std::vector<store::Outputs::NamedTable> tables;
  const auto add = [&](const char* name, Table table) {
    if (table.rows() == 0) return;
    tables.push_back({name, [whole = std::move(table)](const TableSink& sink) { sink(whole); }});
  };
  add("summary", summary_table(problem, outcome));
  add("residuals", residuals_table(problem, outcome.search.verdict));
  add("parameters", parameters_table(problem, outcome, diagnosis));
  add("correlations", correlations_table(problem, outcome));
  add("starts", starts_table(problem, outcome.search));
  add("evaluations", evaluations_table(problem, outcome.search));
  add("profiles", profiles_table(problem, outcome.resampling));
  add("bootstrap", bootstrap_table(problem, outcome.resampling));
  return tables;
}

}  // namespace netfit::fit
