#include "methods/eval/eval.hpp"

#include <fmt/core.h>

#include <map>
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "evaluate/local.hpp"
#include "methods/columns.hpp"

namespace netfit::methods {
namespace {

class PointTables {
 public:
  PointTables(const EvalRequest& request, const TableSink& sink)
      : request_(request),
        model_(*request.setup.model),
        sink_(sink),
        probe_{request.at, request.outputs} {
    if (request.k_max) probe_.bounds.resize(*request.k_max + 2);
    std::iota(probe_.bounds.begin(), probe_.bounds.end(), 0);
  }

  void write() {
    if (request_.k_max) return write_bins();
    if (probe_.outputs.front()->is_histogram()) return write_listed();
    request_.each ? write_each() : write_means();
  }

  std::optional<std::string> problem;

 private:
  /// A batch at a time, so that memory stays bounded, and in their own order, as a sweep does.
  void for_each_replicate(bool records, const auto& visit) {
    constexpr double microseconds_for_each_thread = 2e5;
    const Numbers costs = evaluate::costs_of(model_, request_.values, probe_);
    const double cost =
        std::reduce(costs.begin(), costs.end()) + static_cast<double>(probe_.width());
    const std::int64_t batch =
        request_.threads *
        std::llround(std::clamp(microseconds_for_each_thread / cost, 8.0, 4096.0 * 8));
    evaluate::LocalExecutor executor(request_.setup, {}, request_.threads);
    evaluate::Evaluator evaluator(request_.setup, executor);
    for (std::int64_t first = 0; first < request_.replicates; first += batch) {
      request_.check_stop();
      const Counts ends(probe_.places(), std::min(first + batch, request_.replicates));
      const auto ensemble =
          evaluator.evaluate({request_.values, &probe_, {}, ends, first, records});
      if (!ensemble.problem.empty())
        throw models::Undefined("there is no result: " + ensemble.problem);
      for (std::size_t i = 0; i < ensemble.replicates.size(); ++i) {
        visit(static_cast<double>(first + i), ensemble.replicates[i]);
      }
    }
  }

  std::vector<Tally> tallies() {
    std::vector<Tally> cells(probe_.places() * probe_.width());
    for_each_replicate(false, [&](double, Row numbers) {
      for (std::size_t i = 0; i < cells.size(); ++i) evaluate::add_replicate(cells[i], numbers[i]);
    });
    return cells;
  }

  Table leading_columns(bool variable) const {
    Table table;
    if (variable) add_variable_column(table, model_);
    if (request_.each) table.columns.push_back({"replicate", Counts{}});
    return table;
  }

  void write_each() {
    Table columns = leading_columns(true);
    add_mean_columns(columns, probe_.outputs, false);
    RowWriter table(std::move(columns), sink_);
    for_each_replicate(false, [&](double replicate, Row cells) {
      for (std::size_t place = 0; place < probe_.places(); ++place) {
        if (!probe_.at.empty()) table.add(probe_.at[place]);
        table.add(replicate);
        table.add(cells.subspan(place * probe_.width(), probe_.width()));
      }
    });
    table.finish();
  }

  void write_means() {
    const bool one_row = gives_one_row(model_);
    Table columns = leading_columns(true);
    add_mean_columns(columns, probe_.outputs, !one_row);
    if (!one_row) columns.columns.push_back({"replicates", Counts{}});
    RowWriter table(std::move(columns), sink_);
    const std::vector<Tally> all = tallies();
    for (std::size_t place = 0; place < probe_.places(); ++place) {
      const auto cells = std::span(all).subspan(place * probe_.width(), probe_.width());
      if (!problem && !model_.random && cells[0].count == 0) {
        problem = fmt::format("{} is undefined {}", model_.name,
                              one_row ? "here"
                                      : fmt::format("at {} = {}, and wherever the table has nan",
                                                    model_.over, probe_.at[place]));
      }
      if (one_row) {
        for (const Tally& cell : cells) table.add(cell.mean());
        break;
      }
      if (!probe_.at.empty()) table.add(probe_.at[place]);
      add_means(table, probe_.outputs, cells);
      table.add(static_cast<double>(request_.replicates));
    }
    table.finish();
  }

  void write_listed() {
    Table columns = leading_columns(true);
    columns.columns.insert(columns.columns.end(),
                           {{probe_.outputs[0]->binned_by, Counts{}}, {"fraction", Numbers{}}});
    RowWriter table(std::move(columns), sink_);
    const auto pooled = static_cast<double>(request_.each ? 1 : request_.replicates);
    std::map<std::pair<double, double>, double> counts;  // by size and value
    for_each_replicate(true, [&](double replicate, Row entries) {
      evaluate::for_each_entry(entries, [&](double size, unsigned, Row pairs) {
        if (const auto why = evaluate::why_undefined(pairs))
          throw models::Undefined("there is no result: " + *why);
        for (std::size_t i = 0; i < pairs.size(); i += 2) counts[{size, pairs[i]}] += pairs[i + 1];
      });
      if (!request_.each && replicate + 1 < pooled) return;
      for (const auto& [key, count] : std::exchange(counts, {})) {
        table.add(key.first);
        if (request_.each) table.add(replicate);
        table.add(std::array{key.second, count / (key.first * pooled)});
      }
    });
    table.finish();
  }

  void write_bins() {
    const bool means = model_.random && !request_.each;
    const std::size_t bins = probe_.bounds.size() - 1;
    Table columns = leading_columns(false);
    columns.columns.push_back({probe_.outputs[0]->binned_by, Counts{}});
    add_mean_columns(columns, probe_.outputs, false);
    for (const auto* output : means ? probe_.outputs : models::Outputs{})
      columns.columns.push_back({output->name + "_sem", Numbers{}});
    RowWriter table(std::move(columns), sink_);
    if (means) {
      const std::vector<Tally> cells = tallies();
      for (std::size_t bin = 0; bin < bins; ++bin) {
        table.add(static_cast<double>(bin));
        for (std::size_t i = bin; i < cells.size(); i += bins) table.add(cells[i].mean());
        for (std::size_t i = bin; i < cells.size(); i += bins) table.add(cells[i].sem());
      }
      return table.finish();
    }
    for_each_replicate(false, [&](double replicate, Row cells) {
      for (std::size_t bin = 0; bin < bins; ++bin) {
        if (request_.each) table.add(replicate);
        table.add(static_cast<double>(bin));
        for (std::size_t i = bin; i < cells.size(); i += bins) table.add(cells[i]);
      }
    });
    table.finish();
  }

  const EvalRequest& request_;
  const models::Model& model_;
  const TableSink& sink_;
  models::Probe probe_;
};

}  // namespace

std::optional<std::string> evaluate_point(EvalRequest request, const TableSink& sink) {
  std::optional<std::string> refusal;
  for (auto at = request.at.begin(); at != request.at.end(); ++at) {
    refusal = request.setup.model->refusal(request.values, *at, request.setup.max_edges);
    if (!refusal) continue;
    *refusal += " (here --max-edges)";
    if (at == request.at.begin()) throw InputError(*refusal);
    request.at.erase(at, request.at.end());
    break;
  }
  PointTables tables(request, sink);
  tables.write();
  return refusal ? refusal : tables.problem;
}

}  // namespace netfit::methods
