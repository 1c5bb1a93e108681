#pragma once

#include <string>
#include <vector>

#include "study/study.hpp"

namespace netfit::study {

/// Sixteen hexadecimal digits that are equal for equal contents, however the file was saved.
std::string target_id(const data::Target& target);

/// The file of the one target, or how many there are; and an id of them all.
std::string targets_label(const Study& study);
std::string targets_id(const Study& study);

/// Each difference, in words, that would mix unlike results if `wanted` were run in the folder of
/// `stored`. Empty if it may run there.
std::vector<std::string> conflicts(const Study& stored, const Study& wanted);

}  // namespace netfit::study
