#include "methods/sweep/sweep.hpp"

#include "methods/sensitivity/sensitivity.hpp"

namespace netfit::methods {
namespace {

constexpr int most_visits_per_take = 20'000;
constexpr std::size_t most_failures_shown = 10, most_failures_kept = 10'000;

Table target_table(const problem::Target& target, const models::Model& model) {
  Table table;
  for (std::size_t i = 0; i < target.data.size(); ++i) {
    add_datum(table, target, i);
    table.add_number("observed", target.data[i].observed);
    table.add_number("observed_error", target.data[i].error);
    table.add_count("fitted", target.data[i].fitted ? 1 : 0);
    if (!model.over.empty() && !model.has_sizes()) table.add_number("at", target.data[i].at);
  }
  return table;
}

}  // namespace

Sweep::Sweep(const study::Study& study, std::uint64_t slots_per_point)
    : study_(study),
      points_(study),
      probe_(summary_probe(study, study.at, study.observe)),
      numbers_(numbers_among(probe_.outputs)),
      slots_(points_.size() * slots_per_point) {}

void Sweep::start(store::Store& store) {
  store_ = &store;
  if (study_.model->quick) store.expect(slots_);
  looks_up_ = store.size() > 0 || !study_.model->quick;
  if (store.progress().total == slots_) done_before_ = store.progress().done;
}

bool Sweep::next(Numbers& task, double& cost) {
  if (!retries_.empty()) {
    task = std::move(retries_.back());
    retries_.pop_back();
    return true;
  }
  for (int visits = 0; visits < most_visits_per_take && cursor_ < slots_; ++visits) {
    const Visit outcome = visit(cursor_, task, cost);
    cursor_ += outcome.slots;
    if (outcome.has_task && (study_.model->quick || tasks_in_hand_.insert(task).second)) {
      slots_out_ += slots_in(task);
      done_before_ = 0;
      return true;
    }
  }
  return false;
}

void Sweep::finished(Row task, Row result) {
  keep(task, result);
  bundled_ += slots_in(task) - 1;
  settle(task);
}

void Sweep::settle(Row task) {
  slots_out_ -= slots_in(task);
  if (!tasks_in_hand_.empty()) tasks_in_hand_.erase(Numbers(task.begin(), task.end()));
}

std::string Sweep::failed(Row task, const std::string& message) {
  if (const std::size_t points = slots_in(task); points > 1) {
    for (std::size_t point = 0; point < points; ++point) {
      const Row values = task.subspan(point * study_.axes.size(), study_.axes.size());
      retries_.emplace_back(values.begin(), values.end()).push_back(task.back());
    }
    return "";
  }
  settle(task);
  ++failed_tasks_;
  if (failures_.size() >= most_failures_kept) return "";
  const Row values = task.first(study_.axes.size());
  const bool is_new = failures_.emplace(Numbers(values.begin(), values.end()), message).second;
  if (!is_new || failures_.size() > most_failures_shown) return "";
  return "a task failed at " + study_.model->describe(values) + ": " + message;
}

engine::Progress Sweep::progress() const {
  // Until the cursor has passed what earlier runs stored, their count is the better one.
  return {.done = std::max(cursor_ - std::min(cursor_, slots_out_ + failed_tasks_), done_before_),
          .total = slots_,
          .bundled = bundled_};
}

std::optional<std::string> Sweep::why_missing(models::Values values) const {
  if (!exhausted() || slots_out_ > 0) return std::nullopt;
  const auto failure = failures_.find(Numbers(values.begin(), values.end()));
  return "a task failed" + (failure == failures_.end() ? "" : ": " + failure->second) +
         "; run again to retry it";
}

Results Sweep::results(const store::Store& store) {
  Results all;
  all.tables.push_back({"summary", [&](const TableSink& sink) {
                          RowWriter writer(summary_columns(study_, numbers_), sink);
                          write_summary(store, writer);
                          writer.finish();
                        }});
  add_tables(store, all);
  if (study_.sweep.design == study::Design::sensitivity) {
    all.tables.push_back({"sensitivity", [&](const TableSink& sink) {
                            sink(sensitivity_table(study_, responses(store)));
                          }});
  }
  for (const auto& target : study_.targets) all.add("target", target_table(target, *study_.model));
  return all;
}

std::unique_ptr<Method> make_sweep(const study::Study& study) {
  return gives_one_row(*study.model) ? sweep_by_point(study) : sweep_by_replicate(study);
}

}  // namespace netfit::methods
