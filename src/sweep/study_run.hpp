#pragma once

#include <string>
#include <vector>

#include "engine/task_source.hpp"
#include "store/store.hpp"

namespace netfit::sweep {

/// What a study would cost, from a small timed sample.
struct Estimate {
  double tasks = 0;
  double core_seconds = 0;
  double worker_bytes = 0;  ///< memory for each computing thread
  double master_bytes = 0;
  double disk_bytes = 0;
  std::vector<std::string> notes;  ///< what else a user should know before running it
};

/// A sweep or a fit at work on its store. It looks tasks up there, and adds their results.
/// job() is job_of(study), from which the workers rebuild the study.
class StudyRun : public engine::TaskSource {
 public:
  /// The tables, and fit.yaml for a fit, as far as the store holds them. Also works without
  /// start(), on a store opened to read. The tables' writers may use this object.
  virtual store::Outputs outputs() = 0;

  /// These three hold after done() and after the tables have been written.
  /// Points without a result, or 1 for a fit that did not converge.
  virtual std::uint64_t problems() const = 0;
  /// Whether some task failed, so that running again has work to do.
  virtual bool worth_retrying() const = 0;
  /// What was found, for the terminal.
  virtual std::string findings() const = 0;
};

}  // namespace netfit::sweep
