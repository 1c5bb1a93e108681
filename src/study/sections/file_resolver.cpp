#include <fmt/core.h>

#include "data/input_file.hpp"
#include "study/sections/sections.hpp"

namespace netfit::study {
std::filesystem::path FileResolver::locate(const Field& field) const {
  std::filesystem::path typed = field.text();
  std::filesystem::path beside = folder / typed;
  std::error_code unreachable;
  const bool is_beside = exists(beside, unreachable);
  // On the command line, people also complete paths from where they stand.
  if (field.location().line == 0 && exists(typed, unreachable)) {
    if (!is_beside) return typed;
    if (!equivalent(typed, beside, unreachable)) {
      field.refuse(fmt::format("both {} and {} exist; give the full path of the one you mean",
                               typed.string(), beside.string()));
    }
  }
  if (!is_beside) {
    field.refuse(
        fmt::format("{} names {}, which does not exist; paths start from the study's folder",
                    field.name(), beside.string()));
  }
  return beside;
}

std::string FileResolver::attach(const Field& field, const std::string& role, Study& study) const {
  if (manifest != nullptr) {
    const auto found = manifest->attachments.find(role);
    if (found == manifest->attachments.end()) field.refuse("the run lacks its copy of this file");
    study.attachments[role] = found->second;
    return field.text();
  }
  const auto file = locate(field);
  study.attachments[role] = field.placed([&] { return data::read_file(file); });
  return file.string();
}

}  // namespace netfit::study
