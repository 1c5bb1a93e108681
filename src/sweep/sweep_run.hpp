#pragma once

#include <map>
#include <optional>

#include "sweep/columns.hpp"
#include "sweep/findings.hpp"
#include "sweep/points.hpp"
#include "sweep/study_run.hpp"

namespace netfit::sweep {

/// What all sweeps share. A sweep is a row of slots, one for each replicate of each point, and a
/// cursor that passes along it once, making a task of each slot that the store cannot fill.
/// Every task begins with its point's values.
class SweepRun : public StudyRun {
 public:
  std::string name() const final { return study_.name; }
  std::string job() const final;
  void start(std::function<void()> wake) final;
  bool take(std::vector<double>& task, double& cost) final;
  void finished(Row task, Row result) final;
  void failed(Row task, const std::string& message) final;
  bool done() const final { return cursor_ == slots_ && tasks_out_ == 0; }
  engine::Progress progress() const final;

  store::Outputs outputs() final;
  std::uint64_t problems() const final { return findings_.problems(); }
  bool worth_retrying() const final { return failed_tasks_ > 0; }
  std::string findings() const final { return findings_.text(); }

 protected:
  SweepRun(const study::Study& study, store::Store& store, std::uint64_t slots_per_point);

  struct Visit {
    bool has_task = false;
    std::uint64_t slots = 1;  ///< that this visit settles; more only without a task
  };
  /// Slots are visited in order.
  virtual Visit visit(std::uint64_t slot, std::vector<double>& task, double& cost) = 0;
  virtual void keep(Row task, Row result) = 0;
  virtual void write_summary(RowWriter& summary) = 0;
  virtual std::vector<store::Outputs::NamedTable> further_tables() { return {}; }

  /// Why a result of this point is not in the store; nothing if the run has yet to come to it.
  std::optional<std::string> why_missing(models::Values values) const;

  const study::Study& study_;
  store::Store& store_;
  const Points points_;
  /// If not, looking a task up is wasted.
  const bool store_had_results_;

 private:
  std::function<void()> wake_;
  const std::uint64_t slots_;
  std::uint64_t cursor_ = 0, tasks_out_ = 0, failed_tasks_ = 0, done_before_ = 0;
  std::map<std::vector<double>, std::string> failures_;
  Findings findings_;
};

inline constexpr const char* undefined_loss = "the loss is undefined";

}  // namespace netfit::sweep
