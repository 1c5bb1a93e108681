#pragma once

#include <string>
#include <vector>

#include "study/study.hpp"

namespace netfit::study {

/// Sixteen hexadecimal digits that are equal for equal contents, however the file was saved.
std::string target_id(const data::Target& target);

/// Each difference, in words, that would mix unlike results if `wanted` were run in the folder of
/// `stored`. Empty if it may run there.
std::vector<std::string> conflicts(const Study& stored, const Study& wanted);

}  // namespace netfit::study
