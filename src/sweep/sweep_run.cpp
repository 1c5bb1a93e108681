#include "sweep/sweep_run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/complain.hpp"
#include "loss/comparison.hpp"
#include "study/names.hpp"
#include "sweep/job.hpp"

namespace netfit::sweep {
namespace {

constexpr int most_visits_per_take = 20'000;
constexpr std::size_t most_failures_shown = 10, most_failures_kept = 10'000;

void write_target(const loss::Objective& objective, const TableSink& sink) {
  RowWriter table({{{"quantity", Texts{}},
                    {"from", Counts{}},
                    {"to", Counts{}},
                    {"observed", Numbers{}},
                    {"observed_error", Numbers{}},
                    {"fitted", Counts{}}}},
                  sink);
  const loss::Comparison comparison(objective);
  for (const loss::Datum& datum : comparison.data()) {
    table.add_text(datum.quantity);
    table.add(std::array{static_cast<double>(datum.from), static_cast<double>(datum.to),
                         datum.observed, datum.error, datum.fitted ? 1.0 : 0.0});
  }
  table.finish();
}

}  // namespace

SweepRun::SweepRun(const study::Study& study, store::Store& store, std::uint64_t slots_per_point)
    : study_(study),
      store_(store),
      points_(study),
      store_had_results_(store.size() > 0),
      slots_(points_.size() * slots_per_point),
      findings_(study) {
  if (store.progress().total == slots_) done_before_ = store.progress().done;
}

std::string SweepRun::job() const {
  // Tasks carry their points, so no worker needs to read a long list of them.
  if (study_.sweep.design != study::Design::list) return job_of(study_);
  study::Study unlisted = study_;
  unlisted.sweep = {};
  unlisted.attachments.erase(study::points_attachment);
  return job_of(unlisted);
}

void SweepRun::start(std::function<void()> wake) { wake_ = std::move(wake); }

bool SweepRun::take(std::vector<double>& task, double& cost) {
  if (cursor_ == slots_) return false;
  for (int visits = 0; visits < most_visits_per_take && cursor_ < slots_; ++visits) {
    const Visit outcome = visit(cursor_, task, cost);
    cursor_ += outcome.slots;
    if (outcome.has_task) {
      ++tasks_out_;
      done_before_ = 0;
      return true;
    }
  }
  wake_();
  return false;
}

void SweepRun::finished(Row task, Row result) {
  keep(task, result);
  --tasks_out_;
}

void SweepRun::failed(Row task, const std::string& message) {
  --tasks_out_;
  ++failed_tasks_;
  if (failures_.size() >= most_failures_kept) return;
  const Row values = task.first(study_.axes.size());
  const bool is_new = failures_.emplace(std::vector(values.begin(), values.end()), message).second;
  if (is_new && failures_.size() <= most_failures_shown) {
    complain(ExitStatus::incomplete, fmt::format("{}: a task failed at {}: {}", study_.name,
                                                 study_.model->describe(values), message));
  }
}

engine::Progress SweepRun::progress() const {
  // Until the cursor has passed what earlier runs stored, their count is the better one.
  return {std::max(cursor_ - tasks_out_ - failed_tasks_, done_before_), slots_, ""};
}

std::optional<std::string> SweepRun::why_missing(models::Values values) const {
  if (!done()) return std::nullopt;
  const auto failure = failures_.find(std::vector(values.begin(), values.end()));
  return "a task failed" + (failure == failures_.end() ? "" : ": " + failure->second) +
         "; run again to retry it";
}

store::Outputs SweepRun::outputs() {
  const auto summary = [this](const TableSink& sink) {
    findings_ = Findings(study_);
    const TableSink noting = [&](const Table& chunk) {
      findings_.add(chunk);
      sink(chunk);
    };
    RowWriter writer(summary_columns(study_), noting);
    write_summary(writer);
    writer.finish();
  };
  store::Outputs outputs{{{"summary", summary}}, results_attributes(study_), {}};
  for (auto& table : further_tables()) outputs.tables.push_back(std::move(table));
  if (study_.objective) {
    outputs.tables.push_back(
        {"target", [this](const TableSink& sink) { write_target(*study_.objective, sink); }});
  }
  return outputs;
}

}  // namespace netfit::sweep
