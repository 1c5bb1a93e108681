#pragma once

#include <string>

#include "study/study.hpp"

namespace netfit::sweep {

/// A study as bytes for the workers, which touch no files.
std::string job_of(const study::Study& study);
study::Study study_of(const std::string& job);

}  // namespace netfit::sweep
