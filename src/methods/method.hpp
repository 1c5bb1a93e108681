#pragma once

#include "evaluate/evaluator.hpp"
#include "results/fit_result.hpp"
#include "study/study.hpp"

namespace netfit::methods {

/// What a study would cost, from a small timed sample.
struct Estimate {
  double points = 0;  ///< 0 if they are not known beforehand, and so neither are the tasks
  double tasks = 0;
  double core_seconds = 0;
  double worker_bytes = 0;  ///< memory for each computing thread
  double master_bytes = 0;
  double disk_bytes = 0;
  Texts notes;  ///< what else a user should know before running it
};

struct Results {
  /// `summary` first. Their writers may use the method and the store.
  std::vector<store::Outputs::NamedTable> tables;
  std::optional<results::FitResult> fit;

  /// Leaves out a table without rows.
  void add(std::string name, Table table);
};

/// Something to do with a study. It asks the evaluator, and gives tables. It saves no state: a
/// resumed method runs again from the top, and finds its evaluations in the store.
class Method {
 public:
  virtual ~Method() = default;

  /// On a thread of its own. Ends by evaluate::Stopped if the run does.
  virtual void run(evaluate::Evaluator& evaluator) = 0;
  /// As far as run() got.
  virtual Results results(const store::Store& store) = 0;

  /// What it wants run on the workers, each of which has a method of its own.
  virtual evaluate::Routines routines() const { return {}; }
  virtual Estimate estimate() const { return {}; }
};

/// The study must outlive the method. Throws InputError, with the remedy but no place.
using MethodFactory = std::function<std::unique_ptr<Method>(const study::Study&)>;
/// The method that the study's keys ask for.
std::unique_ptr<Method> method_for(const study::Study& study);

inline evaluate::Setup setup_of(const study::Study& study) {
  return {study.model, study.seed, study.max_edges};
}

}  // namespace netfit::methods
