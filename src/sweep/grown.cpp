#include "sweep/grown.hpp"

#include <algorithm>
#include <cmath>

#include "sweep/ensemble.hpp"
#include "sweep/sweep_run.hpp"

namespace netfit::sweep {
namespace {

class GrownRun : public SweepRun {
 public:
  GrownRun(const study::Study& study, store::Store& store)
      : SweepRun(study, store, std::ranges::max(study.replicates)),
        slots_per_point_(std::ranges::max(study.replicates)),
        values_(study.axes.size()),
        work_(study),
        stored_(study, store) {}

 private:
  Visit visit(std::uint64_t slot, std::vector<double>& task, double& cost) override {
    const auto replicate = static_cast<std::int64_t>(slot % slots_per_point_);
    if (replicate == 0) {
      points_.at(slot / slots_per_point_, values_);
      work_.move_to(values_);
    }
    if (replicate >= work_.replicates()) return {.slots = slots_per_point_ - replicate};
    stored_.load(values_, replicate);
    task.assign(stored_.next_key().begin(), stored_.next_key().end());
    for (std::size_t size = 0; size < study_.sizes.size(); ++size) {
      if (!work_.wants(size, replicate) || stored_.missing(size) == 0) continue;
      task.push_back(static_cast<double>(study_.sizes[size]));
      task.push_back(stored_.missing(size));
    }
    if (task.size() == stored_.next_key().size()) return {};
    cost = guessed_cost(*study_.model, task);
    return {.has_task = true};
  }

  void keep(Row task, Row result) override { store_.add(task.first(values_.size() + 2), result); }

  template <class Visitor>
  void for_each_point(const Visitor& visitor) const {
    std::vector<double> values(values_.size());
    PointWork work(study_);
    for (std::uint64_t index = 0; index < points_.size(); ++index) {
      points_.at(index, values);
      work.move_to(values);
      visitor(work);
    }
  }

  void write_summary(RowWriter& summary) override {
    Ensemble ensemble(study_, store_, false);
    for_each_point([&](const PointWork& work) {
      const auto failure = ensemble.gather(work) ? "" : why_missing(work.values());
      if (failure) write_point(summary, work, ensemble, *failure);
    });
  }

  void write_point(RowWriter& summary, const PointWork& work, Ensemble& ensemble,
                   const std::string& failure) const {
    const bool scored_as_whole = study_.model->family == models::Family::words;
    loss::Score score;
    bool explained = false;
    for (std::size_t size = 0; size < study_.sizes.size(); ++size) {
      if (study_.objective && (size == 0 || !scored_as_whole)) score = ensemble.score(size);
      std::string_view problem = problem_at(work, ensemble, size, failure);
      const bool last_of_score = !scored_as_whole || size + 1 == study_.sizes.size();
      explained = !problem.empty() || (explained && scored_as_whole);
      if (last_of_score && !explained && std::isnan(score.loss)) problem = undefined_loss;
      write_means(summary, work, ensemble, size);
      if (study_.objective) summary.add(std::array{score.loss, score.rms});
      summary.add_text(problem);
    }
  }

  std::string_view problem_at(const PointWork& work, const Ensemble& ensemble, std::size_t size,
                              const std::string& failure) const {
    if (work.refusal(size)) return *work.refusal(size);
    if (!ensemble.complete(size)) return failure;
    // Other observables may lack a value in a sound network, as assortativity in a complete one.
    const bool undefined =
        !study_.model->stochastic && std::isnan(ensemble.at(size).measured[0].mean());
    return undefined ? "the model is undefined here" : "";
  }

  void write_means(RowWriter& summary, const PointWork& work, const Ensemble& ensemble,
                   std::size_t size) const {
    summary.add(work.values());
    summary.add(static_cast<double>(study_.sizes[size]));
    summary.add(static_cast<double>(ensemble.at(size).replicates));
    const std::vector<Tally>& measured = ensemble.at(size).measured;
    for (const Tally& gathered : measured) {
      // The replicates that did not fail are no fair sample.
      const Tally tally = ensemble.complete(size) ? gathered : Tally{};
      summary.add(tally.mean());
      if (&gathered == &measured.back() && counts_unreachable(*study_.model, study_.observe)) break;
      summary.add(std::array{tally.sd(), tally.sem()});
    }
  }

  void write_replicates(const TableSink& sink) const {
    Table columns = parameter_columns(*study_.model);
    columns.columns.insert(columns.columns.end(), {{"n", Counts{}}, {"replicate", Counts{}}});
    for (const auto& name : measured_names(study_)) columns.columns.push_back({name, Numbers{}});
    RowWriter table(std::move(columns), sink);
    StoredReplicate stored(study_, store_);
    std::vector<double> measured;
    for_each_point([&](const PointWork& work) {
      for (std::int64_t replicate = 0; replicate < work.replicates(); ++replicate) {
        stored.load(work.values(), replicate);
        for (std::size_t size = 0; size < study_.sizes.size(); ++size) {
          if (!work.wants(size, replicate) || stored.missing(size) != 0) continue;
          read_measured(study_, stored, size, measured);
          table.add(work.values());
          table.add(static_cast<double>(study_.sizes[size]));
          table.add(static_cast<double>(replicate));
          table.add(measured);
        }
      }
    });
    table.finish();
  }

  void write_degrees(const TableSink& sink) const {
    Table columns = parameter_columns(*study_.model);
    columns.columns.insert(columns.columns.end(),
                           {{"n", Counts{}}, {"degree", Counts{}}, {"fraction", Numbers{}}});
    RowWriter table(std::move(columns), sink);
    Ensemble ensemble(study_, store_, true);
    for_each_point([&](const PointWork& work) {
      ensemble.gather(work);
      for (std::size_t size = 0; size < study_.sizes.size(); ++size) {
        if (!ensemble.complete(size)) continue;
        const auto nodes = static_cast<double>(study_.sizes[size]);
        const double all_nodes = nodes * static_cast<double>(study_.replicates[size]);
        for (const auto& [degree, count] : ensemble.at(size).degree_counts) {
          table.add(work.values());
          table.add(std::array{nodes, degree, count / all_nodes});
        }
      }
    });
    table.finish();
  }

  std::vector<store::Outputs::NamedTable> further_tables() override {
    std::vector<store::Outputs::NamedTable> tables{
        {"replicates", [this](const TableSink& sink) { write_replicates(sink); }}};
    if (std::ranges::count(study_.observe, graph::Observable::degrees) > 0) {
      tables.push_back({"degrees", [this](const TableSink& sink) { write_degrees(sink); }});
    }
    return tables;
  }

  const std::uint64_t slots_per_point_;
  // At the cursor.
  std::vector<double> values_;
  PointWork work_;
  StoredReplicate stored_;
};

}  // namespace

std::unique_ptr<StudyRun> make_grown_run(const study::Study& study, store::Store& store) {
  return std::make_unique<GrownRun>(study, store);
}

}  // namespace netfit::sweep
