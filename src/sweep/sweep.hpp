#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "study/study.hpp"
#include "sweep/study_run.hpp"

namespace netfit::sweep {

/// The study and the store must outlive the run.
std::unique_ptr<StudyRun> make_run(const study::Study& study, store::Store& store);

/// The workers' side of a sweep.
engine::Evaluator make_evaluator(const study::Study& study);

Estimate estimate(const study::Study& study);

/// What the finished sweep in this folder found, for the terminal.
std::string stored_findings(const study::Study& study, const std::filesystem::path& folder);

}  // namespace netfit::sweep
