#include "core/collect.hpp"
#include "methods/columns.hpp"
#include "methods/fit/diagnosis.hpp"
#include "methods/fit/output.hpp"

namespace netfit::methods {
namespace {

void add_point(const Objective& objective, const Numbers& values, Table& table) {
  add_parameters(table, objective.model, values);
}

void add_loss(double loss, Table& table) {
  table.add_number("loss", std::isfinite(loss) ? loss : not_a_number);
}

Table summary_table(const Objective& objective, const Outcome& outcome) {
  Evaluation best = outcome.search.verdict;
  if (best.failed()) {
    best.cells.clear();
    best.values = objective.space.values(0, Vector::Zero(objective.space.dimensions()));
    for (std::size_t i = 0; i < best.values.size(); ++i) {
      if (objective.space.role(i) != Role::fixed && !objective.model.parameters[i].whole) {
        best.values[i] = not_a_number;
      }
    }
  }
  const models::Probe& probe = objective.detailed_probe;
  const models::Outputs numbers = numbers_among(probe.outputs);
  const problem::Score score =
      best.failed()
          ? problem::Score{}
          : problem::Score{
                best.loss,
                std::sqrt(best.loss / static_cast<double>(objective.target.fitted.size()))};
  const Status status = outcome.search.status;
  Table table;
  const TableSink sink = collect_into(table);
  RowWriter row(summary_columns(objective.study, numbers), sink);
  // Until the verdict is in, only the fitted outputs are known.
  const models::Probe& measured = best.detailed ? probe : objective.probe;
  for (std::size_t place = 0; place < probe.places(); ++place) {
    std::vector<Tally> cells;
    for (const models::Output* output : numbers) {
      const std::size_t cell = place * measured.width() + measured.offset(output);
      cells.push_back(measured.has(output) && cell < best.cells.size() ? best.cells[cell]
                                                                       : Tally{});
    }
    row.add(best.values);
    if (!probe.at.empty()) row.add(probe.at[place]);
    if (gives_one_row(objective.model)) {
      for (const Tally& cell : cells) row.add(cell.mean());
    } else {
      row.add(std::ranges::max(cells, {}, &Tally::count).count);
      add_means(row, numbers, cells);
    }
    row.add(std::array{score.loss, score.rms});
    row.add_text(status == Status::converged ? "" : name_of(status));
  }
  row.finish();
  return table;
}

Table residuals_table(const Objective& objective, const Evaluation& best) {
  Table table;
  for (std::size_t i = 0; i < objective.target.data.size(); ++i) {
    const problem::Datum& datum = objective.target.data[i];
    const bool known = !best.failed() && !best.predicted.empty();
    const double predicted = known ? best.predicted[i] : not_a_number;
    const double residual = objective.target.residual(i, predicted);
    add_datum(table, objective.target, i);
    table.add_count("fitted", datum.fitted ? 1 : 0);
    table.add_number("observed", datum.observed);
    table.add_number("observed_error", datum.error);
    table.add_number("model", predicted);
    table.add_number("model_error", known ? best.error[i] : not_a_number);
    table.add_number("residual", std::isfinite(residual) ? residual : not_a_number);
  }
  return table;
}

Table parameters_table(const Objective& objective, const Outcome& outcome,
                       const Diagnosis& diagnosis) {
  constexpr const char* roles[] = {"free", "listed", "fixed", "derived"};
  Table table;
  if (outcome.search.verdict.failed()) return table;
  for (std::size_t i = 0; i < objective.model.parameters.size(); ++i) {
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
    table.add_text("name", objective.model.parameters[i].name);
    table.add_text("role", roles[static_cast<int>(objective.space.role(i))]);
    table.add_number("value", outcome.search.verdict.values[i]);
    table.add_number("low", interval.low);
    table.add_number("high", interval.high);
    table.add_text("note", note);
  }
  return table;
}

Table correlations_table(const results::FitResult& fit) {
  Table table;
  for (const auto& [first, second, value] : fit.correlations) {
    table.add_text("first", first);
    table.add_text("second", second);
    table.add_number("correlation", value);
  }
  return table;
}

Table starts_table(const Objective& objective, const Search& search) {
  Table table;
  for (std::size_t i = 0; i < search.starts.size(); ++i) {
    const Start& start = search.starts[i];
    const bool dropped = start.status == Status::unfinished && search.status != Status::unfinished;
    table.add_count("start", static_cast<std::int64_t>(i));
    add_point(objective,
              start.best.values.empty() ? objective.space.values(start.combination, start.position)
                                        : start.best.values,
              table);
    add_loss(start.best.loss, table);
    table.add_count("evaluations", static_cast<std::int64_t>(start.log.size()));
    table.add_text("status", dropped ? "overtaken" : std::string(name_of(start.status)));
  }
  return table;
}

Table evaluations_table(const Objective& objective, const Search& search) {
  Table table;
  const auto add_log = [&](std::int64_t start, const std::vector<Step>& log) {
    for (std::size_t i = 0; i < log.size(); ++i) {
      table.add_text("stage", std::string(log[i].stage));
      table.add_count("start", start);
      table.add_count("step", static_cast<std::int64_t>(i));
      add_point(objective, log[i].values, table);
      add_loss(log[i].loss, table);
    }
  };
  add_log(-1, search.scan_log);
  for (std::size_t i = 0; i < search.starts.size(); ++i) {
    add_log(static_cast<std::int64_t>(i), search.starts[i].log);
  }
  return table;
}

Table profiles_table(const Objective& objective, const Resampling& resampling) {
  Table table;
  for (const ProfilePoint& point : resampling.profiles) {
    table.add_text("parameter", objective.model.parameters[point.parameter].name);
    table.add_number("value", point.value);
    add_loss(point.loss, table);
    table.add_number("threshold", point.threshold);
  }
  return table;
}

Table bootstrap_table(const Objective& objective, const Resampling& resampling) {
  Table table;
  for (std::size_t i = 0; i < resampling.bootstrap.size(); ++i) {
    table.add_count("sample", static_cast<std::int64_t>(i));
    add_point(objective, resampling.bootstrap[i].values, table);
    add_loss(resampling.bootstrap[i].loss, table);
  }
  return table;
}

}  // namespace

Results results_of(const Objective& objective, const Outcome& outcome) {
  const Diagnosis diagnosis = diagnose(objective, outcome);
  Results all{.fit = fit_result(objective, outcome, diagnosis)};
  all.add("summary", summary_table(objective, outcome));
  all.add("residuals", residuals_table(objective, outcome.search.verdict));
  all.add("parameters", parameters_table(objective, outcome, diagnosis));
  all.add("correlations", correlations_table(*all.fit));
  all.add("starts", starts_table(objective, outcome.search));
  all.add("evaluations", evaluations_table(objective, outcome.search));
  all.add("profiles", profiles_table(objective, outcome.resampling));
  all.add("bootstrap", bootstrap_table(objective, outcome.resampling));
  return all;
}

}  // namespace netfit::methods
