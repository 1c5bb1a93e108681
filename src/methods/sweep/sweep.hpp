#pragma once

#include <map>
#include <set>

#include "methods/columns.hpp"
#include "methods/method.hpp"
#include "methods/sensitivity/responses.hpp"
#include "methods/sweep/points.hpp"

namespace netfit::methods {

/// A sweep is a row of slots, one for each replicate of each point, and a cursor that passes along
/// it once, making a task of each slot that the store cannot fill, or of several.
class Sweep : public Method, public evaluate::TaskStream {
 public:
  void run(evaluate::Evaluator& evaluator) final { evaluator.executor.drain(*this); }
  Results results(const store::Store& store) override;
  Estimate estimate() const final;

  void start(store::Store& store) final;
  bool next(Numbers& task, double& cost) final;
  bool exhausted() const final { return cursor_ == slots_ && retries_.empty(); }
  void finished(Row task, Row result) final;
  std::string failed(Row task, const std::string& message) final;
  engine::Progress progress() const final;

 protected:
  Sweep(const study::Study& study, std::uint64_t slots_per_point);

  struct Visit {
    bool has_task = false;
    std::uint64_t slots = 1;  ///< that this visit settles
  };
  /// Slots are visited in order. Every task begins with its point's values.
  virtual Visit visit(std::uint64_t slot, Numbers& task, double& cost) = 0;
  /// Above 1, the task is the values of so many points and then its routine's id.
  virtual std::size_t slots_in(Row /*task*/) const { return 1; }
  virtual void keep(Row task, Row result) = 0;
  virtual void write_summary(const store::Store& store, RowWriter& summary) = 0;
  virtual Responses responses(const store::Store& store) = 0;
  virtual void add_tables(const store::Store& /*store*/, Results& /*results*/) {}

  /// Why a result of this point is not in the store; nothing if the run has yet to come to it.
  std::optional<std::string> why_missing(models::Values values) const;

  const study::Study& study_;
  const Points points_;
  const models::Probe probe_;
  const models::Outputs numbers_;  ///< the probe's leading outputs, which the summary shows
  store::Store* store_ = nullptr;
  /// In an empty store, a quick model is sooner computed than looked up.
  bool looks_up_ = false;

 private:
  void settle(Row task);

  const std::uint64_t slots_;
  std::uint64_t cursor_ = 0, slots_out_ = 0, failed_tasks_ = 0, done_before_ = 0, bundled_ = 0;
  /// The points of failed tasks of several, a task each, so that only those at fault fail again.
  std::vector<Numbers> retries_;
  std::map<Numbers, std::string> failures_;
  /// A design can hold a point twice, as a sensitivity design does with listed values.
  std::set<Numbers> tasks_in_hand_;
};

std::unique_ptr<Method> make_sweep(const study::Study& study);
/// For a model that gives one row, which the workers score too; and for any other.
std::unique_ptr<Sweep> sweep_by_point(const study::Study& study);
std::unique_ptr<Sweep> sweep_by_replicate(const study::Study& study);

inline constexpr const char* undefined_loss = "the loss is undefined";
inline constexpr const char* undefined_model = "the model is undefined here";

}  // namespace netfit::methods
