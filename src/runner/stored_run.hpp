// What can be had of a run's folder without running it.
#pragma once

#include "methods/method.hpp"

namespace netfit::runner {

/// A run's folder, given as itself or as its checkpoint.yaml.
std::filesystem::path run_folder(const std::string& argument);

/// The command that continues the runs in these folders.
std::string resume_command(const std::vector<std::filesystem::path>& folders);

/// Throws InputError if the folder has lost its study.
study::Study stored_study(const store::Store& store, const std::filesystem::path& folder);

/// What the method gives as far as the store holds its tasks. The method must outlive that.
methods::Results stored_results(methods::Method& method, const study::Study& study,
                                const store::Store& store);

/// For each of a model's parameters, the value that a user gave.
using Settings = std::vector<std::optional<double>>;

/// The point of a sweep that has these values, or the best point of the finished fit in `folder`.
/// Throws InputError.
Numbers point_of_run(const study::Study& study, const std::filesystem::path& folder,
                     const Settings& settings);

}  // namespace netfit::runner
