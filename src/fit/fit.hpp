#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "study/study.hpp"
#include "sweep/study_run.hpp"

namespace netfit::fit {

/// Throws InputError, with the remedy but no place, if the fit cannot be run as asked.
void validate(const study::Study& study);

/// The study and the store must outlive the run.
std::unique_ptr<sweep::StudyRun> make_run(const study::Study& study, store::Store& store);

/// The workers' side of a fit.
engine::Evaluator make_evaluator(const study::Study& study);

sweep::Estimate estimate(const study::Study& study);

/// What the finished fit in this folder found, for the terminal.
std::string stored_findings(const std::filesystem::path& folder);

/// The finished fits among these folders that share a target, side by side; empty if none do.
std::string compare(const std::vector<std::filesystem::path>& folders);

}  // namespace netfit::fit
