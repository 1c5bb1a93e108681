#include "sweep/sweep.hpp"

#include "store/results_file.hpp"
#include "sweep/findings.hpp"
#include "sweep/grown.hpp"
#include "sweep/solved.hpp"

namespace netfit::sweep {

std::unique_ptr<StudyRun> make_run(const study::Study& study, store::Store& store) {
  return study.sizes.empty() ? make_solved_run(study, store) : make_grown_run(study, store);
}

engine::Evaluator make_evaluator(const study::Study& study) {
  return study.sizes.empty() ? make_solver(study) : make_grower(study);
}

std::string stored_findings(const study::Study& study, const std::filesystem::path& folder) {
  Findings findings(study);
  store::ResultsFile(folder / "results.h5").read("summary", [&](const Table& chunk) {
    findings.add(chunk);
  });
  return findings.text();
}

}  // namespace netfit::sweep
