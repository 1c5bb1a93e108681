#pragma once

#include <map>
#include <string>

#include "fit/diagnosis.hpp"

namespace netfit::fit {

inline constexpr int fit_file_format = 1;
inline constexpr const char* fit_file_name = "fit.yaml";

/// The text of fit.yaml. `attributes` are those of results.h5, which name the target.
std::string fit_file(const Problem& problem, const Outcome& outcome, const Diagnosis& diagnosis,
                     const std::map<std::string, std::string>& attributes);

/// That text for the terminal.
std::string findings_in(const std::string& fit_file);

}  // namespace netfit::fit
